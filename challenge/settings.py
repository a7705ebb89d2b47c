"""Settings come from the environment. docs/hosting.md lists them."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.utils.csp import CSP

from challenge.home import home_folder, stored_secret_key
from challenge.service_urls import mailer, service_url

env = environ.Env()
PACKAGE = Path(__file__).parent
# Where `static` and `templates` are: beside the package in a checkout, and inside it once installed.
ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
HOME = home_folder()

SITE_URL: str = env.str("FUNCARENA_URL", "http://127.0.0.1:8000").rstrip("/")
SECRET_KEY = env.str("FUNCARENA_SECRET_KEY", "") or stored_secret_key(HOME)
ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname, "127.0.0.1", "localhost"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
# An https address means that one proxy ends TLS. Without trusting it, all visitors would share one rate limit.
ALLAUTH_TRUSTED_PROXY_COUNT = int(SITE_URL.startswith("https://"))
if ALLAUTH_TRUSTED_PROXY_COUNT:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

ORCID_CLIENT_ID = env.str("ORCID_CLIENT_ID", "")
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    *(["allauth.socialaccount.providers.orcid"] if ORCID_CLIENT_ID else []),
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
    "challenge.accounts",
    "challenge.audit",
    "challenge.challenges",
    "challenge.jobs",
    "challenge.reports",
    "challenge.results",
    "challenge.robustness",
    "challenge.storage",
    "challenge.studies",
    "challenge.submissions",
    "challenge.teams",
    "challenge.uploads",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "challenge.web.request_log.log_requests",
    "challenge.web.unreadable.refuse_unreadable",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "challenge.web.gate.UploadGate",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "challenge.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "libraries": {"reports": "challenge.pages.reports.tags", "robustness": "challenge.pages.robustness.tags"},
            "builtins": ["challenge.web.tags", "django.contrib.humanize.templatetags.humanize"],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ROOT / "static"]
# Served from the installed packages, so there is no collection step to forget.
WHITENOISE_USE_FINDERS = True
SECURE_CSP: dict[str, list[str]] = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}

TIME_ZONE = "UTC"
USE_I18N = False

DATABASES = {"default": env.db_url_config(service_url("DATABASE_URL") or "sqlite://")}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    if not env.str("DATABASE_URL", ""):
        DATABASES["default"]["NAME"] = HOME / "site.sqlite3"
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
# Each thread keeps its connection: opening one to PostgreSQL takes as long as rendering a page.
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
# In the database, so that all processes share the rate limits even while Redis is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

# No URL serves this folder. Each download goes through a view that asks the disclosure policy.
STORAGES: dict[str, Any] = {
    "default": {"BACKEND": "challenge.storage.folder.DurableStorage", "OPTIONS": {"location": HOME / "files"}},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("FUNCARENA_S3_BUCKET", ""):
    STORAGES["default"] = {"BACKEND": "challenge.storage.bucket.BucketStorage", "OPTIONS": {"bucket_name": bucket}}
DISK_RESERVE_BYTES = env.int("FUNCARENA_DISK_RESERVE_BYTES", 1 << 30)
PERSON_BYTES = env.int("FUNCARENA_PERSON_BYTES", 64 << 30)
CHALLENGE_BYTES = env.int("FUNCARENA_CHALLENGE_BYTES", 1 << 40)
FILE_UPLOAD_TEMP_DIR = str(HOME / "tmp")
FILE_UPLOAD_HANDLERS = ["challenge.uploads.receiving.StampingHandler"]
WEB_PROCESSES = env.int("FUNCARENA_WEB_PROCESSES", 2)
PAGE_THREADS = 8
UPLOAD_THREADS = 32

REDIS_URL: str = service_url("REDIS_URL")
JOBS_AT_ONCE = env.int("FUNCARENA_JOBS_AT_ONCE", 2)
JOB_SECONDS = env.float("FUNCARENA_JOB_SECONDS", 3600)
JOB_MEMORY_BYTES = env.int("FUNCARENA_JOB_MEMORY_BYTES", 16 << 30)
JOB_LEASE_SECONDS = env.int("FUNCARENA_JOB_LEASE_SECONDS", 60)
JOB_MODULES = [
    "challenge.accounts.mail",
    "challenge.workflows.builds",
    "challenge.reports.jobs",
    "challenge.results.boards",
    "challenge.workflows.export",
    "challenge.studies.analyses",
    "challenge.robustness.measuring",
    "challenge.studies.services",
    "challenge.results.controls",
    "challenge.results.scoring",
]
PERIODIC_WORK = [
    "challenge.results.boards.settle_closed_rounds",
    "challenge.reports.jobs.drop_old_reports",
    "challenge.robustness.measuring.measure_quiet_boards",
    "challenge.submissions.services.drop_abandoned",
    "challenge.submissions.budgets.drop_old_refusals",
    "challenge.uploads.services.expire_unfinished",
    "challenge.storage.discarding.remove_discarded",
]

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "challenge.accounts.adapter.Adapter"
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[FuncArena] "
MFA_TOTP_ISSUER = "FuncArena"
SOCIALACCOUNT_PROVIDERS = {
    "orcid": {"APPS": [{"client_id": ORCID_CLIENT_ID, "secret": env.str("ORCID_CLIENT_SECRET", "")}]}
}

MAILERS = {"default": mailer(service_url("EMAIL_URL"))}
DEFAULT_FROM_EMAIL = env.str("FUNCARENA_FROM_EMAIL", f"funcarena@{urlsplit(SITE_URL).hostname}")

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "knox.auth.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": env.str("FUNCARENA_API_RATE", "600/minute")},
    "NUM_PROXIES": ALLAUTH_TRUSTED_PROXY_COUNT,
    "EXCEPTION_HANDLER": "challenge.web.api.handle_exception",
}
KNOX_TOKEN_MODEL = "knox.AuthToken"
SPECTACULAR_SETTINGS = {
    "TITLE": "FuncArena",
    "DESCRIPTION": "Send `Authorization: Token YOUR_TOKEN`, with a token from [your account](/account/). "
    "Lists are paged; add `?format=csv` for a whole table. [Back to the site](/).",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

METRICS_TOKEN = env.str("FUNCARENA_METRICS_TOKEN", "")
JSON_LOGS = env.str("FUNCARENA_LOG_FORMAT", "") == "json"
LOG_FIELDS = "%(asctime)s %(levelname)s %(name)s %(message)s"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {"()": "pythonjsonlogger.json.JsonFormatter", "fmt": LOG_FIELDS}
        if JSON_LOGS
        else {"format": LOG_FIELDS}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A line for each request and job would bury the links that a site without mail prints.
    "loggers": {"django.request": {"level": "ERROR"}, "challenge": {"level": "INFO" if JSON_LOGS else "WARNING"}},
}

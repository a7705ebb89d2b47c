"""The site's settings, with a throwaway data folder, no broker and no mail server."""

import atexit
import os
import shutil
import tempfile

os.environ["FUNCARENA_HOME"] = tempfile.mkdtemp(prefix="funcarena-test-")
atexit.register(shutil.rmtree, os.environ["FUNCARENA_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "FUNCARENA_URL", "FUNCARENA_S3_BUCKET"):
    os.environ.pop(name, None)
if url := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = url

# So that the tests also pass on a disk that is nearly full.
os.environ["FUNCARENA_DISK_RESERVE_BYTES"] = str(16 << 20)

from challenge.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True

"""Every route. All need a sign-in unless their view says otherwise."""

from django.conf import settings
from django.urls import include, path
from django.utils.csp import CSP
from django.views.decorators.csp import csp_override
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.views import APIView

from challenge.pages.accounts import actions as account_actions
from challenge.pages.accounts import api as accounts_api
from challenge.pages.accounts import views as accounts
from challenge.pages.challenges import api as challenges_api
from challenge.pages.challenges import views as challenges
from challenge.pages.console import api as console_api
from challenge.pages.console import (
    build_actions,
    build_form,
    challenge_actions,
    deletion_actions,
    people_actions,
    round_actions,
)
from challenge.pages.console import views as console
from challenge.pages.monitoring import health, metrics
from challenge.pages.reports import urls as reports
from challenge.pages.results import api as results_api
from challenge.pages.results import views as results
from challenge.pages.robustness import api as robustness_api
from challenge.pages.robustness import views as robustness
from challenge.pages.studies import urls as studies
from challenge.pages.submissions import actions as submission_actions
from challenge.pages.submissions import api as submissions_api
from challenge.pages.submissions import tus
from challenge.pages.submissions import views as submissions
from challenge.pages.teams import actions as team_actions
from challenge.pages.teams import api as teams_api
from challenge.pages.teams import views as teams
from challenge.web.actions import INSIDE, actions_in, page_pattern
from challenge.web.api import api_patterns
from challenge.web.failures import not_found, server_error

BOARD = "rounds/<int:number>/sets/<str:set>/"
ACTIONS = (
    actions_in(
        account_actions,
        challenge_actions,
        build_form,
        build_actions,
        round_actions,
        deletion_actions,
        people_actions,
        team_actions,
        submission_actions,
    )
    + reports.ACTIONS
    + studies.ACTIONS
)

CHALLENGE_PAGES = [
    path("", challenges.overview, name="challenge"),
    path("rules/", challenges.rules, name="rules"),
    path("pages/<int:page>/", challenges.page, name="page"),
    path("rounds/<int:number>/", challenges.round_, name="round"),
    path("leaderboard/", results.latest_board, name="leaderboard"),
    path(BOARD, results.board, name="board"),
    path(f"{BOARD}categories/<path:category>/", results.category, name="category"),
    path(f"{BOARD}robustness/", robustness.robustness, name="robustness"),
    path("entries/<int:entry>/", results.entry, name="entry"),
    path("terms/", results.terms, name="terms"),
    path("terms/<path:term>/", results.term, name="term"),
    path("teams/", teams.teams, name="teams"),
    path("teams/<int:team>/", results.team, name="team"),
    path("team/", teams.workspace, name="workspace"),
    path("submissions/<int:submission>/", submissions.submission, name="submission"),
    path("console/", console.console, name="console"),
    path("console/builds/<int:build>/", console.build, name="build"),
    path("console/submissions/", console.submissions, name="console-submissions"),
    path("console/people/", console.people, name="console-people"),
    path("console/jobs/", console.jobs, name="console-jobs"),
    path("console/audit/", console.audit, name="console-audit"),
    *reports.CHALLENGE_PAGES,
    *studies.CHALLENGE_PAGES,
]

CHALLENGE_API: dict[str, type[APIView]] = {
    "": challenges_api.ChallengeDetail,
    "rules/": challenges_api.RuleVersions,
    "pages/": challenges_api.TextPages,
    "announcements/": challenges_api.Announcements,
    "release.zip": challenges_api.ReleaseFile,
    "truth.zip": challenges_api.TruthFile,
    "rounds/": challenges_api.Rounds,
    f"{BOARD}leaderboard/": results_api.Leaderboard,
    f"{BOARD}head-to-head/": results_api.HeadToHead,
    f"{BOARD}terms/": results_api.BoardTerms,
    f"{BOARD}robustness/": robustness_api.BoardRobustness,
    f"{BOARD}robustness/pairs/": robustness_api.BoardPairOrders,
    f"{BOARD}robustness/later/": robustness_api.BoardWithLater,
    "entries/<int:entry>/results/": results_api.EntryResults,
    "terms/": results_api.Terms,
    "teams/": teams_api.Teams,
    "teams/<int:team>/results/": results_api.TeamResults,
    "team/": teams_api.OwnTeam,
    "submissions/": submissions_api.Submissions,
    "submissions/<int:submission>/": submissions_api.SubmissionDetail,
    "submissions/<int:submission>/file": submissions_api.SubmissionFile,
    "submissions/<int:submission>/results/": results_api.SubmissionResults,
    "submissions/<int:submission>/sets/<str:set>/terms/": results_api.SubmissionTerms,
    "files/<str:name>": submissions_api.PutFile,
    "uploads/": tus.TusCreation,
    "uploads/<uuid:upload>": tus.TusUpload,
    "builds/": console_api.Builds,
    "builds/<int:build>/": console_api.BuildReview,
    "identical-uploads/": console_api.IdenticalUploads,
    "people/": console_api.People,
    "invitations/": console_api.Invitations,
    "jobs/": console_api.Jobs,
    "audit/": console_api.Audit,
    "exports/": console_api.Exports,
    "exports/<int:export>/archive.zip": console_api.ExportFile,
    **reports.CHALLENGE_API,
    **studies.CHALLENGE_API,
}
API: dict[str, type[APIView]] = {
    "account/": accounts_api.Account,
    "account/tokens/": accounts_api.Tokens,
    "account/invitations/": teams_api.OwnInvitations,
    "organizers/": accounts_api.Organizers,
    "challenges/": challenges_api.Challenges,
    **{INSIDE + route: view for route, view in CHALLENGE_API.items()},
}
# Swagger UI sets styles inline. Its scripts all come from this site.
with_inline_styles = csp_override({**settings.SECURE_CSP, "style-src": [CSP.SELF, CSP.UNSAFE_INLINE]})
api_docs = with_inline_styles(SpectacularSwaggerSplitView.as_view(url_name="schema"))

urlpatterns = [
    path("", challenges.home, name="home"),
    path("help/", challenges.help_, name="help"),
    path("healthz", health, name="health"),
    path("metrics", metrics, name="metrics"),
    path("setup/<str:key>/", accounts.setup, name="setup"),
    path("account/", accounts.account, name="account"),
    path("accounts/", include("challenge.pages.accounts.orcid")),
    path("accounts/", include("allauth.urls")),
    *map(page_pattern, ACTIONS),
    path(INSIDE, include(CHALLENGE_PAGES)),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/docs/", api_docs, name="api-docs"),
    path("api/v1/", include((api_patterns(API, ACTIONS), "api"))),
]
handler404, handler500 = not_found, server_error

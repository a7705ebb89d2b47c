"""Who may use the routes of accounts, challenges, teams, submissions and results."""

import tomli_w
from django.core.files.base import ContentFile

from challenge.accounts.services import create_token
from challenge.jobs.pulse import DUTIES, beat
from challenge.storage.files import store_anew
from challenge.teams.models import Role
from challenge.workflows.challenges import announce
from challenge.workflows.export import request_export
from tests.challenge.routes.stages import (
    CAPTAINS,
    COMPETITORS,
    EVERYONE,
    NOBODY,
    ORGANIZER,
    RESULTS_OUT,
    SET_REVEALED,
    SIGNED_IN,
    TEAM,
    once_revealed,
    truth_is_out,
)

FORM_SETTINGS = {
    "title": "From the form",
    "ontology": "a.obo",
    "annotations": {"file": "a.gaf", "evidence": "any", "gene": "id"},
    "split": {"held_out": 0.1, "live": 0.0},
    "terms": {"bins": [3, 11]},
    "ranking": {"by": "wins"},
    "data": [],
}


def prepare(world, stage):
    challenge = world.challenge
    beat(DUTIES)
    settings = store_anew("sources", ContentFile(tomli_w.dumps(FORM_SETTINGS).encode()))
    challenge.builds.update(sources={"challenge.toml": settings})
    questioned = challenge.builds.create(state="failed", snapshot={"name": "old"}, questioned=True).pk
    return {
        "slug": "sim",
        "short_name": "sim",
        "key": "not-a-key",
        "number": 1,
        "set": ["held-out", "live", "later", "training"],
        "category": "BP 11-30",
        "term": world.built.release.terms.names[world.built.sets["held-out"].positives.terms[0]],
        "team": world.team.pk,
        "entry": world.ours.pk,
        "submission": world.superseded.pk,
        "upload": world.ours.upload_id,
        "name": "entry.npy",
        "build": challenge.build_id,
        ("confirm-snapshot", "build"): questioned,
        ("api:ConfirmSnapshot", "build"): questioned,
        "page": challenge.pages.create(title="A page", text="Text").pk,
        "announcement": announce(challenge, world.organizer, "News", "Text").pk,
        "export": request_export(challenge, world.organizer).pk,
        "token": create_token(world.captain, "laptop")[0].pk,
        "invitation": world.invitation("outsider", Role.MEMBER, world.team).pk,
        "seat": world.teammate.seats.get().pk,
        ("remove-organizer", "seat"): world.curator.seats.get().pk,
        ("api:RemoveOrganizer", "seat"): world.curator.seats.get().pk,
    }


def board(stage, keys):
    public = {"held-out": stage in RESULTS_OUT, "live": True, "later": stage in SET_REVEALED}
    return NOBODY if keys["set"] == "training" else EVERYONE if public[keys["set"]] else ORGANIZER


def board_terms(stage, keys):
    return board(stage, keys) & (EVERYONE if truth_is_out(stage, keys["set"]) else ORGANIZER)


def own_terms(stage, keys):
    return ORGANIZER | (TEAM if keys["set"] == "training" or truth_is_out(stage, keys["set"]) else NOBODY)


def while_open(stage, keys):
    return COMPETITORS if stage in ("open", "by invitation") else NOBODY


def each(names, rule):
    return dict.fromkeys(names.split(), rule)


ACCESS = {
    **each(
        "home help health schema api-docs challenge rules page round leaderboard entry terms term teams team", EVERYONE
    ),
    **each("api:ChallengeDetail api:EntryResults api:Terms api:TeamResults", EVERYONE),
    **each("api:RuleVersions api:TextPages api:Announcements api:Rounds", {"get": EVERYONE, "post": ORGANIZER}),
    "api:Challenges": {"get": EVERYONE, "post": ORGANIZER},
    "api:Teams": {"get": EVERYONE, "post": SIGNED_IN},
    **each("setup metrics", NOBODY),
    **each(
        "account delete-account api:DeleteAccount create-token create-team api:Account api:Tokens api:OwnInvitations",
        SIGNED_IN,
    ),
    **each("allow-organizing api:Organizers delete-challenge api:DeleteChallenge", {"administrator"}),
    **each("accept-invitation decline-invitation api:AcceptInvitation api:DeclineInvitation", {"outsider"}),
    **each("board category api:Leaderboard api:HeadToHead", board),
    **each(
        "rebuild api:Rebuild rebuild-from-form api:RebuildFromForm",
        lambda stage, keys: ORGANIZER if stage == "draft" else NOBODY,
    ),
    "api:BoardTerms": board_terms,
    "api:SubmissionTerms": own_terms,
    "api:ReleaseFile": once_revealed(ORGANIZER | COMPETITORS),
    "api:TruthFile": once_revealed(ORGANIZER),
    **each("workspace accept-rules leave-team submit api:OwnTeam api:AcceptRules api:LeaveTeam", COMPETITORS),
    **each("api:PutFile api:TusCreation", while_open),
    "api:TusUpload": {"head": TEAM, "patch": TEAM, "delete": NOBODY},
    "api:Submissions": {"get": SIGNED_IN, "post": COMPETITORS},
    **each("submission api:SubmissionDetail api:SubmissionFile api:SubmissionResults", ORGANIZER | TEAM),
    **each("choose unchoose withdraw describe api:Choose api:Unchoose api:Withdraw api:Describe", TEAM),
    **each("describe-upload cancel-upload api:DescribeUpload api:CancelUpload", TEAM),
    **each("rename-team invite-teammate api:RenameTeam api:InviteTeammate", CAPTAINS),
    **each(
        """revoke-token cancel-team-invitation hand-over remove-teammate
        api:RevokeToken api:CancelTeamInvitation api:HandOver api:RemoveTeammate""",
        {"captain"},
    ),
    **each(
        """console build console-submissions console-people console-jobs console-audit
        create-challenge edit-challenge publish reveal-set reveal-challenge change-rules add-page edit-page
        delete-page announce delete-announcement export build-from-form build-from-toml add-snapshot
        add-round edit-round close-round delete-round invite cancel-invitation remove-organizer
        disqualify reinstate refund rescore delete-draft delete-snapshot delete-export confirm-snapshot
        issue-correction api:IssueCorrection
        api:DeleteDraft api:DeleteSnapshot api:DeleteExport api:ConfirmSnapshot
        api:Builds api:BuildReview api:IdenticalUploads api:People api:Invitations api:Jobs api:Audit
        api:Exports api:ExportFile api:EditChallenge api:Publish api:RevealSet api:RevealChallenge api:EditPage
        api:DeletePage api:DeleteAnnouncement api:BuildFromForm api:AddSnapshot api:EditRound api:CloseRound
        api:DeleteRound api:CancelInvitation api:RemoveOrganizer api:Disqualify api:Reinstate api:Refund api:Rescore""",
        ORGANIZER,
    ),
}

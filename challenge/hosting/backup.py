"""One archive with every row and every stored file, whichever database and storage the site uses.

Rows are restored into the schema that they came from and then migrated, so an old backup opens in
any later release.
"""

import io
import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from challenge.storage.files import stored_names
from scoring.errors import InputError
from scoring.files import whole_or_nothing

# Django makes the first two anew, and everyone signs in again.
LEFT_OUT = frozenset(("auth", "contenttypes", "sessions"))
MANIFEST = "funcarena-backup.json"


def write_backup(target: Path) -> tuple[int, int]:
    """Safe while the site runs. Returns the numbers of rows and files."""
    executor = MigrationExecutor(connection)
    migrations = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(migrations):
        raise InputError("there is no site here, or it is not migrated; check FUNCARENA_HOME and DATABASE_URL")
    with whole_or_nothing(target) as draft:
        draft.touch(0o600)
        with zipfile.ZipFile(draft, "w") as archive:
            archive.writestr(MANIFEST, json.dumps({"migrations": migrations}))
            # A file is stored before a row names it, and may be removed soon after that row. So files are
            # copied just before the rows and just after, once a first, long pass has left little to do.
            files = _write_new_files(archive) + _write_new_files(archive)
            return _write_rows(archive), files + _write_new_files(archive)


def restore_backup(source: Path) -> tuple[int, int]:
    try:
        with zipfile.ZipFile(source) as archive:
            models = _prepare_schema(archive, source)
            files = [name for name in archive.namelist() if name.startswith("files/")]
            for name in files:
                with archive.open(name) as member:
                    default_storage.save(name.removeprefix("files/"), File(member))
            # Last and in one transaction, so that after any failure the site is still empty.
            with transaction.atomic(), connection.cursor() as cursor:
                rows = sum(_read_rows(archive, model) for model in models)
                for statement in connection.ops.sequence_reset_sql(no_style(), models):
                    cursor.execute(statement)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
        raise InputError(f"this is not a whole FuncArena backup ({error})", source) from None
    return rows, len(files)


def _kept(models: list[type[Model]]) -> list[type[Model]]:
    return [model for model in models if model._meta.app_label not in LEFT_OUT and not model._meta.proxy]


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, and hold up no writer."""
    with connection.cursor() as cursor:
        # Not `atomic`, which on SQLite takes the write lock.
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else "BEGIN")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_rows(archive: zipfile.ZipFile) -> int:
    count = 0
    with _snapshot():
        for model in _kept(apps.get_models(include_auto_created=True)):
            with io.TextIOWrapper(
                archive.open(f"rows/{model._meta.db_table}.jsonl", "w", force_zip64=True), "utf-8"
            ) as file:
                for row in model._base_manager.values().iterator():
                    # Django's own encoder would cut times to milliseconds, and a deadline can hang on less.
                    file.write(json.dumps(row, default=str) + "\n")
                    count += 1
    return count


def _write_new_files(archive: zipfile.ZipFile) -> int:
    written = set(archive.namelist())
    return sum(_write_file(archive, name) for name in stored_names("") if f"files/{name}" not in written)


def _write_file(archive: zipfile.ZipFile, name: str) -> bool:
    try:
        stored = default_storage.open(name)
    except FileNotFoundError:
        return False  # It has just been discarded.
    with stored, archive.open(f"files/{name}", "w", force_zip64=True) as member:
        shutil.copyfileobj(stored, member, 1 << 20)
    return True


def _prepare_schema(archive: zipfile.ZipFile, source: Path) -> list[type[Model]]:
    executor = MigrationExecutor(connection)
    targets = [(app, name) for app, name in json.loads(archive.read(MANIFEST))["migrations"]]
    if not set(targets) <= set(executor.loader.graph.nodes):
        raise InputError("this backup comes from a newer FuncArena; upgrade to restore it", source)
    needed = {node for target in targets for node in executor.loader.graph.forwards_plan(target)}
    if not set(executor.loader.applied_migrations) <= needed:
        raise InputError("this database is newer than the backup; restore into one that no site has started on")
    models = _kept(executor.migrate(targets).apps.get_models(include_auto_created=True))
    if any(model._base_manager.exists() for model in models if model._meta.app_label != "jobs"):
        raise InputError("this site is not empty, and a restore never overwrites; use a new database and data folder")
    return models


def _read_rows(archive: zipfile.ZipFile, model: type[Model]) -> int:
    fields: dict[str, Any] = {field.attname: field for field in model._meta.concrete_fields}
    for field in fields.values():
        field.auto_now = field.auto_now_add = False
    # A site that has started but has no people yet has only its workers' pulses.
    model._base_manager.filter(pk__in=list(model._base_manager.values_list("pk", flat=True))).delete()
    count = 0
    with archive.open(f"rows/{model._meta.db_table}.jsonl") as file:
        while lines := list(islice(file, 500)):
            rows = (json.loads(line).items() for line in lines)
            model._base_manager.bulk_create(
                model(**{key: fields[key].to_python(value) for key, value in row}) for row in rows
            )
            count += len(lines)
    return count

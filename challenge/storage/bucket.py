"""Stored files in S3, in bounded memory."""

from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from django.conf import settings
from storages.backends.s3 import S3Storage

PARTS_AT_ONCE = 2


class BucketStorage(S3Storage):  # type: ignore[misc]
    # Without a size, each file that is read stays wholly in memory.
    max_memory_size = 16 << 20
    # By default each save would hold ten parts of 8 MiB, and a process takes dozens of uploads at once.
    transfer_config = TransferConfig(max_concurrency=PARTS_AT_ONCE)
    transfer_config.max_in_memory_upload_chunks = PARTS_AT_ONCE
    client_config = Config(max_pool_connections=PARTS_AT_ONCE * (settings.UPLOAD_THREADS + settings.PAGE_THREADS))

    def stream(self, name: str, start: int) -> Any:
        """From that byte on. An opened file would be fetched whole before its first read."""
        return self.bucket.Object(name).get(Range=f"bytes={start}-")["Body"]

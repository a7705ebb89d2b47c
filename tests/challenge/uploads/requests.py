"""The requests of a tus client."""

from base64 import b64encode

UPLOADS = "/api/v1/challenges/sim/uploads/"


def create(tus, length, name=b"../a\nb.npy"):
    return tus.post(
        UPLOADS, headers={"Upload-Length": length, "Upload-Metadata": f"filename {b64encode(name).decode()},x"}
    )


def patch(tus, url, offset, data, kind="application/offset+octet-stream"):
    return tus.patch(url, data, kind, headers={"Upload-Offset": str(offset)})

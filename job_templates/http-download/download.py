"""Downloads the job's URL to its output. Anything but a whole, successful answer fails."""

import re
import shutil
import string
import sys
from datetime import datetime
from http import HTTPStatus
from http.client import HTTPException
from urllib.parse import quote, urlsplit
from urllib.request import Request, urlopen

import job_context as job


def main() -> None:
    url = quote(re.sub(r"\{(\w+)(?::([^{}]*))?\}", fill, job.setting("url")), string.punctuation)
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or "@" in parts.netloc:
        sys.exit("The url has to be http(s)://HOST/..., with any password in auth_secret.")
    request = Request(url, headers={"User-Agent": "sched"})
    if authorization := job.secret("auth_secret"):
        # A redirect may lead to another host, which is not to see it.
        request.add_unredirected_header("Authorization", authorization.strip())
    try:
        job.report(bytes_read=download(request, job.only_output()))
    except (OSError, HTTPException) as error:
        # Without the query, where keys tend to be.
        sys.exit(f"{parts.scheme}://{parts.netloc}{parts.path}: {error}")


def fill(placeholder: re.Match[str]) -> str:
    key, layout = placeholder.groups()
    if (value := job.keys().get(key)) is None:
        sys.exit(f"The url has {{{key}}}, but the job has no such key. Put it in the output too.")
    if not layout:
        return quote(value, safe="")
    start = datetime.fromisoformat(f"{value}-01" if key == "month" else value)
    return start.strftime(layout)


def download(request: Request, path: str) -> int:
    with urlopen(request, timeout=float(job.setting("timeout_s"))) as response:
        if response.status in (HTTPStatus.ACCEPTED, HTTPStatus.PARTIAL_CONTENT):
            raise HTTPException(f"the answer is {response.status}, and not the whole file")
        promised = response.length
        with open(path, "wb") as file:
            shutil.copyfileobj(response, file)
            size = file.tell()
    if size < (least := max(promised or 0, int(job.setting("min_bytes")))):
        raise HTTPException(f"the body ended after {size:,} bytes, short of {least:,}")
    return size


if __name__ == "__main__":
    main()

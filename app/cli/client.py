"""The commands' side of the HTTP API, whether the service is the user's or one started for them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

import httpx
from click import ClickException

Document = dict[str, Any]

_POLL_SECONDS = 0.5
_PAGE = 1_000
_CHUNK = 2**20
_REMEDY = re.compile(r"(?:(?<=set )|(?<= or )|(?<=with )|(?<=as in ))([a-z_]+)=")


class Unanswered(ClickException):
    """The connection to the service failed."""


@dataclass(frozen=True)
class FinishedJob:
    http: httpx.Client
    document: Document  # without its results

    @property
    def path(self) -> str:
        return f"/v1/{self.document['kind']}/{self.document['id']}"

    def get(self, sub_path: str = "", **query: str | int) -> Any:
        return _checked(self.http.get(self.path + sub_path, params=query)).json()

    def results(self) -> Iterator[Document]:
        following = f"{self.path}?limit={_PAGE}"
        while following:
            page = _checked(self.http.get(following)).json()
            yield from page["results"]
            following = page["next"]

    def csv(self) -> Iterator[bytes]:
        with self.http.stream("GET", self.path, params={"format": "csv"}) as reply:
            yield from _checked(reply).iter_bytes()


@contextmanager
def connect(url: str, key: str | None, use_proxies: bool = True) -> Iterator[httpx.Client]:
    headers = [(b"Authorization", f"Bearer {key}".encode())] if key else []
    try:
        with httpx.Client(
            base_url=url,
            headers=headers,
            timeout=httpx.Timeout(300, connect=10),
            trust_env=use_proxies,
        ) as http:
            yield http
    except (httpx.UnsupportedProtocol, httpx.InvalidURL):
        raise ClickException(f"{url!r} is not a URL such as http://localhost:8000.") from None
    except httpx.HTTPError as error:
        raise Unanswered(f"The service at {url} does not answer ({error}).") from None


def run_job(
    http: httpx.Client,
    kind: str,
    file: IO[bytes],
    options: list[tuple[str, str]],
    watch: Callable[[Document], None],
) -> FinishedJob:
    """Send the file and wait, calling `watch` with each state. An interrupt cancels the job."""
    chunks = iter(lambda: file.read(_CHUNK), b"")
    job = _checked(http.post(f"/v1/{kind}", params=tuple(options), content=chunks)).json()
    path = f"/v1/jobs/{job['id']}"
    try:
        while not job["finished_at"]:
            watch(job)
            job = _checked(http.get(path, params={"wait": _POLL_SECONDS})).json()
    except KeyboardInterrupt:
        with suppress(httpx.HTTPError):
            http.post(f"{path}/cancel", timeout=5)
        raise
    if job["status"] != "succeeded":
        raise _refusal(job["error"]["detail"] if job["error"] else "The job was cancelled.")
    page = FinishedJob(http, job).get(limit=1)
    return FinishedJob(http, {k: v for k, v in page.items() if k not in ("results", "next")})


def _refusal(detail: str) -> ClickException:
    """The service's remedy `set date_order=dmy` becomes `set --date-order dmy`."""
    return ClickException(_REMEDY.sub(lambda name: f"--{name[1].replace('_', '-')} ", detail))


def _checked(reply: httpx.Response) -> httpx.Response:
    media_type = reply.headers.get("content-type", "").partition(";")[0]
    if reply.is_success and media_type in ("application/json", "text/csv"):
        return reply
    reply.read()
    if reply.status_code == httpx.codes.UNAUTHORIZED:
        raise ClickException("The service needs a valid key; set TAGTIDE_API_KEY.")
    if media_type == "application/problem+json":
        raise _refusal(reply.json()["detail"])
    raise ClickException(
        f"{reply.url.host} answered {reply.status_code}, and not as tagtide does; check --url."
    )

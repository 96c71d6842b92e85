import httpx

from tests.harness.waiting import wait_until


class Api(httpx.Client):
    """An HTTP client with the few habits that every test has."""

    def __init__(self, url, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(base_url=url, headers=headers, timeout=120, trust_env=False)

    def json(self, path, **query):
        return self._checked(self.get(path, params=query or None))

    def ask(self, path, body=None, **query):
        """POST a JSON body, or a file given as text or bytes."""
        content = {"content": body} if isinstance(body, str | bytes) else {"json": body}
        return self._checked(self.post(path, params=query, **content))

    def submit(self, kind, body, **query):
        """`kind` may also be a path such as `forecasts/ID/update`."""
        return self.ask(f"/v1/{kind}", body, **query)

    def finish(self, job):
        """The job once it has ended, however it did, with every page of its results."""
        path = f"/v1/{job['kind']}/{job['id']}"
        wait_until(
            lambda: self.json(f"/v1/jobs/{job['id']}", wait=10)["finished_at"], path, seconds=900
        )
        whole = page = self.json(path, limit=1000)
        while page["next"]:
            page = self.json(page["next"])
            whole["results"] += page["results"]
        return whole

    def run(self, kind, body, **query):
        job = self.finish(self.submit(kind, body, **query))
        assert job["status"] == "succeeded", job["error"]
        return job

    def refusal(self, method, path, status, **request):
        """The problem document of a request that must be refused with `status`."""
        reply = self.request(method, path, **request)
        assert reply.status_code == status, reply.text[:500]
        assert reply.headers["content-type"] == "application/problem+json"
        assert reply.json()["status"] == status
        return reply.json()

    def answers(self, path):
        try:
            return self.get(path).is_success
        except httpx.TransportError:
            return False

    @staticmethod
    def _checked(reply):
        assert reply.is_success, f"{reply.status_code} {reply.text[:500]}"
        return reply.json()

import pytest

from app.files import FileOptions, read_events, read_series

JOB_OPTIONS = ("freq", "timezone", "start", "end")


def reader(function, folder):
    def read(content, **options):
        path = folder / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        of_job = {name: options.pop(name) for name in JOB_OPTIONS if name in options}
        return function(path, FileOptions(**options), **of_job)

    return read


@pytest.fixture
def read(tmp_path):
    return reader(read_series, tmp_path)


@pytest.fixture
def read_users(tmp_path):
    return reader(read_events, tmp_path)

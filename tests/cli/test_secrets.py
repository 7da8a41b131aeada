"""A URL's password and token appear in no file and no message."""

import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from sklearn.datasets import load_iris

import dimred
from dimred import run
from dimred.config.credentials import pickle_without_credentials, unpickle_with_credentials


class Table(BaseHTTPRequestHandler):
    def do_GET(self):
        is_authorized = self.headers["Authorization"] == f"Basic {b64encode(b'me:SECRET').decode()}"
        self.send_response(200 if is_authorized and self.path.startswith("/iris") else 404)
        self.end_headers()
        self.wfile.write(load_iris(as_frame=True).frame.to_csv(index=False).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def host():
    with HTTPServer(("127.0.0.1", 0), Table) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("ending", ["?token=SECRET", '?q=a b&r="x"&token=SECRET', ";token=SECRET"])
def test_through_the_command_and_python(host, ending, tmp_path, capsys):
    url, report = f"http://me:SECRET@{host}/iris.csv{ending}", ending.startswith("?token")
    run.main(
        [f"data={url}", "repeats=1", "n_components=2", f"report={report}", f"out={tmp_path / 'command'}"]
    )
    dimred.compare(url, repeats=1, n_components=2, report=False, out=tmp_path / "python")
    with pytest.raises(dimred.InputError, match="404") as error:
        dimred.compare(url.replace("iris", "absent"))
    assert "SECRET" not in f"{error.value}{capsys.readouterr()}"
    assert [path for path in tmp_path.rglob("*") if path.is_file() and b"SECRET" in path.read_bytes()] == []


def test_launcher_never_writes_credentials_to_disk(host, tmp_path, monkeypatch):
    """Each job's files are searched before they are deleted, as Ctrl-C would leave them."""
    submitit = pytest.importorskip("submitit")
    url = f"http://me:SECRET@{host}/iris.csv?token=SECRET"
    (tmp_path / "mine/experiment").mkdir(parents=True)
    (tmp_path / "mine/experiment/remote.yaml").write_text(f"data: {url}")
    output_directory, contents, get_results = tmp_path / "study", {}, submitit.Job.results

    def record_files(job):
        results = get_results(job)
        contents.update(
            {path.name: path.read_bytes() for path in output_directory.rglob("*") if path.is_file()}
        )
        return results

    monkeypatch.setattr(submitit.Job, "results", record_files)
    overrides = [
        "experiment=remote",
        "repeats=1",
        "n_components=2",
        "report=false",
        f"out={output_directory}",
    ]
    run.main(["-cd", str(tmp_path / "mine"), "-m", "hydra/launcher=submitit_local", *overrides])
    assert {"multirun.yaml", "submitted.pkl", "result.pkl"} <= {name.split("_")[-1] for name in contents}
    assert [name for name, content in contents.items() if b"SECRET" in content] == []
    assert "5 of 5 splits were already done" in (output_directory / "study.log").read_text()


def test_credentials_are_restored_from_the_environment():
    value = {
        "urls": ["https://me:SECRET@example.org/a.csv", "https://example.org/b.csv"],
        "path": "a?b@c.csv",
    }
    with pickle_without_credentials(value) as payload:
        assert b"SECRET" not in payload
        assert unpickle_with_credentials(payload) == value
    with pytest.raises(dimred.InputError, match="DIMRED_JOB_URLS"):
        unpickle_with_credentials(payload)


def test_job_without_credentials_needs_no_environment():
    value = ["https://example.org/b.csv", "a?b@c.csv"]
    with pickle_without_credentials(value) as payload:
        pass
    assert unpickle_with_credentials(payload) == value

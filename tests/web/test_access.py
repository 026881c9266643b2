"""Only the owner of the token reads the page."""

import stat
from urllib.request import urlopen

import pytest
from werkzeug.test import Client

from depstore import UsageError
from depstore.web import create_app
from depstore.web._access import kept_token, private_path
from tests.web.servers import served

TOKEN = "a-token-for-the-tests"
BROWSER = {"Accept": "text/html,*/*;q=0.8"}


@pytest.fixture
def stranger(corpora):
    return Client(create_app(corpora, token=TOKEN))


def test_by_default_no_route_tells_a_stranger_anything(corpora):
    app = create_app(corpora)
    paths = [
        rule.rule.replace("<format>", "json").replace("<name>", "sketch")
        for rule in app.url_map.iter_rules()
        if rule.endpoint != "static"
    ]
    for path in [*paths, "/nowhere"]:
        for method in ("GET", "POST"):
            response = Client(app).open(path, method=method, query_string={"word": "run", "prefix": "c"})
            assert response.status_code == 403
            assert "sample" not in response.text
            assert app.config["TOKEN"] not in response.text


@pytest.mark.parametrize("token", ["", "é", TOKEN[:-1], TOKEN + "s"])
def test_a_wrong_token_gets_no_cookie(stranger, token):
    response = stranger.get("/", query_string={"token": token}, headers=BROWSER)
    assert response.status_code == 403
    assert "Set-Cookie" not in response.headers


def test_a_browser_trades_the_token_for_a_cookie(stranger):
    response = stranger.get(f"/sketch?word=run&token={TOKEN}", headers=BROWSER)
    assert (response.status_code, response.location) == (303, f"{private_path(TOKEN)}/sketch?word=run")
    assert {"HttpOnly", "SameSite=Lax"} <= set(response.headers["Set-Cookie"].split("; "))
    assert stranger.get(response.location).status_code == 200
    locked = stranger.get("/sketch?word=run", headers=BROWSER)
    assert locked.status_code == 403
    assert private_path(TOKEN) not in locked.text


def test_a_private_path_lets_no_one_in_and_outlasts_its_token(stranger):
    assert stranger.get(f"{private_path(TOKEN)}/").status_code == 403
    response = stranger.get(f"{private_path('an older token')}/sketch?word=run&token={TOKEN}", headers=BROWSER)
    assert response.location == f"{private_path(TOKEN)}/sketch?word=run"


def test_a_program_gives_the_token_each_time_and_no_page_repeats_it(stranger):
    page = stranger.get(f"/sketch?word=run&token={TOKEN}")
    assert page.status_code == 200
    assert TOKEN not in page.text
    assert stranger.get("/").status_code == 403
    assert stranger.get("/", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


def test_a_token_that_could_be_guessed_is_refused(corpora):
    with pytest.raises(UsageError, match="from 16 to 200"):
        create_app(corpora, token="")


def test_the_printed_token_is_kept_for_its_owner_alone(printed, corpora, state_folder, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(state_folder))
    assert printed.endswith(f"/?token={kept_token(corpora)}")
    (file,) = (state_folder / "depstore" / "tokens").iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)] == [0o600, 0o700]


def test_each_store_has_its_token_until_it_is_renewed(corpora, store, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    first, other, renewed = kept_token(store), kept_token(corpora), kept_token(store, renew=True)
    assert len({first, other, renewed}) == 3
    assert kept_token(store) == renewed


def test_a_user_with_nowhere_to_keep_a_token_still_gets_one(corpora, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file"))
    assert kept_token(corpora) != kept_token(corpora)


def test_a_shared_page_needs_no_token(corpora, tmp_path):
    with served(corpora, tmp_path, "--share") as printed, urlopen(printed) as response:
        assert printed.endswith("/")
        assert b"sample" in response.read()

import shutil

import pytest


@pytest.fixture
def present(minilm, home):
    shutil.copytree(minilm, home / "models" / minilm.name)


def test_one_click_downloads_a_model_and_clusters_by_it(user, themes, home, minilm):
    user.open(themes)
    page = user.go("Clusters")
    assert page.offer.accept.text() == "Download and use (23 MB)"
    assert not (home / "models").exists()
    user.click(page.offer.accept)
    assert page.shown[0].analysis.embeddings == "minilm"
    assert not page.offer.isVisible()
    user.choose(page.feature_box.widget, "Stems")
    user.click(page.run_button)
    assert not page.offer.isVisible()

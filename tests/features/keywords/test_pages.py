from random import Random


def test_where_none_of_very_many_words_passes_one_click_tests_the_commonest(user, source_of):
    random, words = Random(2), [f"w{number}" for number in range(2500)]
    texts = [" ".join(random.choices(words, range(1, 2501), k=3000)) for _ in range(40)]
    user.open(source_of(*texts, side=list("ab") * 20))
    page = user.go("keywords")
    page.present(page.asked.but(target="side = a"))
    user.settle()
    assert page.message.heading.text() == "No word passes the test"
    user.click(page.message.button)
    assert page.asked.test_commonest == 1000
    assert page.message.detail.text().startswith("Of 1,0")
    assert not page.message.button.isVisible()

from app import WORD


def test_word():
    assert WORD[0] == "u"

from app import WORD


def test_word() -> None:
    assert WORD[0] == "u"

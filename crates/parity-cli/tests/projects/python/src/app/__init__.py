import click

WORD = "usage"


def main() -> None:
    click.echo(WORD)

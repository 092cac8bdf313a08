"""`pronoun-mt doctor`"""

import click

from pronoun_mt.cli.tables import format_table


@click.command()
def doctor() -> None:
    """List versions, devices, extras and models, with the cure for what is wrong or absent.

    The exit status is 1 if there is a problem. An optional part that is absent is none.
    """
    from pronoun_mt.doctor import examine

    findings = list(examine())
    click.echo("\n".join(format_table(findings)))
    if any(finding.state == "problem" for finding in findings):
        raise SystemExit(1)

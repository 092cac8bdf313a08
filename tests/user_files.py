"""Running the real commands on a file, with a translator that says what the test wants."""

import json
from pathlib import Path
from unittest import mock

import scripted
from helpers import SCRIPTED, invoke

from pronoun_mt.documents.files import Reading, open_file

CASES = Path(__file__).with_name("cases")


def case(name):
    return (CASES / name).read_bytes().decode()


class Folder:
    """Saves each input under `name`, and gives back the output."""

    def __init__(self, path):
        self.path = path

    def save(self, name, content):
        (self.path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.path / name

    def output(self, command, name, content, *options):
        result = invoke(command, self.save(name, content), *options, "-o", self.path / "output")
        assert result.exit_code == 0, result.output
        data = (self.path / "output").read_bytes()
        return data if data.startswith(b"PK") else data.decode()

    def translate(self, name, content, english, *options):
        """`english` is a text, a dict of texts or a function. There is no recovery."""
        say = english.__getitem__ if isinstance(english, dict) else english
        with mock.patch.object(scripted, "english", say if callable(say) else lambda _: english):
            options = "--no-recover", "--translator", "scripted", *options
            return self.output("translate", name, content, *options)

    def recover(self, name, content, output_format="plain", *options):
        options = *SCRIPTED, "--output-format", output_format, *options
        return self.output("recover", name, content, *options)

    def records(self, name, content, *options):
        lines = self.recover(name, content, "jsonl", *options).split("\n")[:-1]
        return list(map(json.loads, lines))

    def refusal(self, name, content, *options):
        path = self.save(name, content)
        result = invoke("recover", path, *SCRIPTED, *options, "-o", self.path / "refused")
        assert result.exit_code == 1 and not (self.path / "refused").exists(), result.output
        return result.output

    def format_of(self, name, content):
        return open_file(self.save(name, content), Reading()).format.name

    def spoken(self, name, content, **reading):
        blocks = open_file(self.save(name, content), Reading(**reading)).blocks
        return [part for block in blocks for part in block.spoken]

    def heard(self, name, content, **reading):
        return [part.segment.text for part in self.spoken(name, content, **reading)]

    def said(self, name, content):
        return [(x.segment.speaker, x.segment.text) for x in self.spoken(name, content)]

"""What a program can be written against: commands, flags, public names and fairseq's names."""

import dataclasses
import inspect

import click

import pronoun_mt
from pronoun_mt.cli.main import main

# Their constructors take internal objects. `load` is the way to make one.
MADE_BY_LOAD = ("Recoverer", "Translator")


def commands(command=main, name="pronoun-mt"):
    found = {name: _command(command)}
    for child in getattr(command, "commands", {}).values():
        found |= commands(child, f"{name} {child.name}")
    return found


def _command(command):
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    options = [p for p in command.params if isinstance(p, click.Option)]
    return {
        "arguments": [{"required": p.required, "count": p.nargs} for p in arguments],
        "options": {flag: _option(p) for p in options for flag in (*p.opts, *p.secondary_opts)},
    }


def _option(option):
    return {
        "values": 0 if option.is_flag else option.nargs,
        "repeats": option.multiple,
        "required": option.required,
        "choices": sorted(getattr(option.type, "choices", ())),
    }


def public_names():
    found = {}
    for name in pronoun_mt.__all__:
        value = getattr(pronoun_mt, name)
        found[name] = _describe(value, signed=name not in MADE_BY_LOAD)
        is_record_or_model = inspect.isclass(value) and not issubclass(value, Exception)
        for member, item in inspect.getmembers(value) if is_record_or_model else ():
            if not member.startswith("_"):
                found[f"{name}.{member}"] = _describe(item, signed=True)
    return found


def _describe(value, signed):
    if inspect.isclass(value) and issubclass(value, Exception):
        return {"bases": [base.__name__ for base in value.__mro__], "parameters": []}
    parameters = inspect.signature(value).parameters.values() if signed and callable(value) else ()
    return {
        "bases": [],
        "parameters": [
            {
                "name": p.name,
                "positional": p.kind is not p.KEYWORD_ONLY,
                "default": None if p.default is p.empty else repr(p.default),
            }
            for p in parameters
        ],
    }


def fairseq_names():
    """Each name that the user-dir registers, with its options."""
    from fairseq import criterions, models, optim, tasks

    import fairseq_plugins  # noqa: F401

    registries = {
        "task": (tasks.TASK_REGISTRY, tasks.TASK_DATACLASS_REGISTRY),
        "arch": (models.MODEL_REGISTRY, models.MODEL_DATACLASS_REGISTRY),
        "criterion": (criterions.CRITERION_REGISTRY, criterions.CRITERION_DATACLASS_REGISTRY),
        "optimizer": (optim.OPTIMIZER_REGISTRY, optim.OPTIMIZER_DATACLASS_REGISTRY),
    }
    return {
        f"--{kind} {name}": sorted(_own_options(configs[name]))
        for kind, (classes, configs) in registries.items()
        for name, registered in classes.items()
        if registered.__module__.startswith("fairseq_plugins")
    }


def _own_options(config):
    ours = [base for base in config.__mro__ if base.__module__.startswith("fairseq_plugins")]
    declared = {name for base in ours for name in inspect.get_annotations(base)}
    return [field.name for field in dataclasses.fields(config) if field.name in declared]

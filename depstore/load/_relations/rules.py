"""The relation rules as data: reading them, and looking labels up."""

import os
import re
import tomllib
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum, auto
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from depstore.errors import InputError, UsageError

OTHER_LANGUAGE = "other"
EDITION = 2
"""Of the way in which rules are applied. Rules name theirs, so that a stored corpus goes on counting as it began."""
_LONGEST_LABEL = 100
RELATION_NAME = re.compile(r"[^\s(),;\0]+")


class Role(IntEnum):
    """What a label does. `rules.toml` explains each."""

    IGNORE = 0
    PLAIN = auto()
    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    AGENT = auto()
    OBJECT = auto()
    INDIRECT_OBJECT = auto()
    OBLIQUE = auto()
    MARKER = auto()
    MARKER_PART = auto()
    PREPOSITION = auto()
    AGENT_PREPOSITION = auto()
    PREP_OBJECT = auto()
    PREP_CLAUSE = auto()
    PREDICATE = auto()
    OPEN_COMPLEMENT = auto()
    NOUN_CLAUSE = auto()
    CONJUNCT = auto()
    NAME_PART = auto()
    PARTICLE = auto()
    COPULA = auto()
    AUXILIARY = auto()
    PASSIVE_AUXILIARY = auto()
    EXPLETIVE = auto()
    MAIN_VERB = auto()
    PASSIVE_VERB = auto()
    RELATIVE_CLAUSE = auto()
    PREVERB = auto()
    LIGHT_VERB = auto()
    ADJUNCT = auto()
    ATTRIBUTE = auto()
    CLAUSE = auto()
    DATIVE = auto()
    COORDINATOR = auto()


_ROLES = {f"@{role.name.lower()}": role for role in Role if role is not Role.PLAIN}


def role_of(action: str) -> Role:
    return _ROLES.get(action, Role.PLAIN)


@dataclass(frozen=True)
class Language:
    cues: list[str]
    copulas: list[str]
    relative_pronouns: list[str]
    agent_markers: list[str]
    function_words: list[str]
    features: bool
    prepositional_objects: bool
    object_markers: list[str]
    particle_verb: str
    marker_spellings: dict[str, str]
    marker_starts: list[str] = field(default_factory=list)
    passive_auxiliaries: list[str] = field(default_factory=list)
    expletive_subject: str = "nsubj"
    negators: list[str] = field(default_factory=list)
    negative_adverbs: list[str] = field(default_factory=list)
    particles: list[str] = field(default_factory=list)
    placeholders: list[str] = field(default_factory=list)
    clitics: list[str] = field(default_factory=list)
    active_endings: list[str] = field(default_factory=list)
    passive_heads: list[str] = field(default_factory=list)
    deponent_endings: list[str] = field(default_factory=list)
    determiners: list[str] = field(default_factory=list, compare=False)
    pronouns: list[str] = field(default_factory=list, compare=False)
    copula_forms: list[str] = field(default_factory=list, compare=False)
    auxiliaries: list[str] = field(default_factory=list, compare=False)
    conjunctions: list[str] = field(default_factory=list, compare=False)
    possessives: list[str] = field(default_factory=list, compare=False)
    progressives: list[str] = field(default_factory=list, compare=False)
    participles: list[str] = field(default_factory=list, compare=False)
    endings: list[str] = field(default_factory=list, compare=False)
    before_head: list[str] = field(default_factory=list, compare=False)
    after_head: list[str] = field(default_factory=list, compare=False)


_NO_LANGUAGE = Language([], [], [], [], [], True, False, [], "{verb}_{particle}", {})


@dataclass(frozen=True)
class Rules:
    text: str = field(compare=False)
    schemes: dict[str, dict[str, str]]
    foreign: dict[str, list[str]]
    languages: dict[str, Language]
    edition: int
    forms: bool
    """Whether forms are counted in place of lemmas."""

    def for_forms(self) -> "Rules":
        return self if self.forms else parse_rules("forms = true\n" + re.sub(r"(?m)^forms\s*=\s*false", "", self.text))

    def actions(self, label: str, tag: str) -> list[str | None]:
        """Each scheme's relation or @role for a label, whose subtypes are dropped until some scheme has a rule."""
        label, tag = label.strip().lower()[:_LONGEST_LABEL], tag.lower()
        if label in ("", "_"):  # of white space
            return ["@ignore"] * len(self.schemes)
        while label:
            tagged = f"{label}/{tag}"
            if any(found := [rules.get(tagged) or rules.get(label) for rules in self.schemes.values()]):
                return found
            label = label[: max(0, label.rfind(":"), label.rfind("@"))]
        return [None] * len(self.schemes)

    def foreign_scheme(self, label: str) -> str | None:
        main = re.split("[:@]", label.strip().lower())[0]
        found = (name for name, labels in self.foreign.items() for each in labels if fnmatchcase(main, each.lower()))
        return next(found, None)

    def check_language(self, name: str) -> None:
        if name not in self.languages:
            raise UsageError(f"The rules have no language {name!r}. Choose from: {', '.join(self.languages)}.")


def read_rules(path: str | os.PathLike[str] | None = None) -> Rules:
    """The rules in a file, by default the built-in ones."""
    if path == "":
        raise UsageError("The name of the rules file is empty. Name a file, or leave --rules out.")
    file = Path(path or Path(__file__).with_name("rules.toml")).expanduser()
    try:
        return parse_rules(file.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        remedy = "Start from the output of `depstore rules`, and save it as UTF-8."
        raise InputError(str(file), None, f"these rules cannot be used ({error})", remedy) from error


@cache
def parse_rules(text: str) -> Rules:
    document = _table(tomllib.loads(text), "the file", ("edition", "forms", "labels", "foreign", "languages"))
    edition = document.get("edition", 1)
    if type(edition) is not int or not 1 <= edition <= EDITION:
        raise ValueError(f"edition must be a number from 1 to {EDITION}")
    tables = {name: _labels(name, table) for name, table in _table(document.get("labels", {}), "labels").items()}
    if not any(tables.values()):
        raise ValueError("they need a table such as [labels.mine]")
    shared = tables.pop("shared", {})
    schemes = {name: shared | table for name, table in tables.items()} or {"shared": shared}
    foreign = {name: _like([], labels, name) for name, labels in _table(document.get("foreign", {}), "foreign").items()}
    settings = _table(document.get("languages", {}), "languages")
    other = _language(_NO_LANGUAGE, OTHER_LANGUAGE, settings.get(OTHER_LANGUAGE, {}))
    languages = {OTHER_LANGUAGE: other} | {name: _language(other, name, table) for name, table in settings.items()}
    return Rules(text, schemes, foreign, languages, edition, _like(True, document.get("forms", False), "forms"))


def _labels(scheme: str, table: Any) -> dict[str, str]:
    for label, action in _like({}, table, f"labels.{scheme}").items():
        if action not in _ROLES and (action.startswith("@") or not RELATION_NAME.fullmatch(action)):
            raise ValueError(f"{label} = {action!r} is neither a relation's name nor one of {', '.join(_ROLES)}")
    return {label.lower(): action for label, action in table.items()}


def _language(base: Language, name: str, table: Any) -> Language:
    given = _table(table, f"languages.{name}", tuple(each.name for each in fields(Language)))
    language = replace(base, **{key: _like(getattr(base, key), value, key) for key, value in given.items()})
    if not re.fullmatch(r"(?:[^{}\0\n]|\{particle})*\{verb}(?:[^{}\0\n]|\{particle})*", language.particle_verb):
        raise ValueError(f"particle_verb = {language.particle_verb!r} must hold {{verb}}, and may hold {{particle}}")
    if not RELATION_NAME.fullmatch(language.expletive_subject):
        raise ValueError(f"expletive_subject = {language.expletive_subject!r} is not a relation's name")
    return language


def _table(value: Any, name: str, keys: tuple[str, ...] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a table")
    if keys and (unknown := [key for key in value if key not in keys]):
        raise ValueError(f"{name} has the unknown key {unknown[0]!r}; the keys are {', '.join(keys)}")
    return value


def _like(example: Any, value: Any, name: str) -> Any:
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if type(value) is not type(example) or not all(isinstance(member, str) for member in members):
        kinds = {list: "a list of texts", dict: "a table of texts", str: "a text", bool: "true or false"}
        raise ValueError(f"{name} must be {kinds[type(example)]}")
    return value

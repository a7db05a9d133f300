"""Draws a case: a kind of edit, a way to define the value, readers of it, and perhaps a pending edit."""

import json
import random
from dataclasses import dataclass

from tests.lab.crossing.subjects import SUBJECTS, Subject
from tests.lab.harness.resources import block, variable

# The meta-argument of the resource, and the index that it then needs.
REPETITIONS = [("", ""), ("", ""), ("count = 1", "[0]"), ('for_each = toset(["a"])', '["a"]')]
SWITCH = variable("on", "default = true")


@dataclass(frozen=True)
class Case:
    name: str
    subject: Subject
    applied: dict[str, bytes]
    # With the pending edit, if there is one.
    files: dict[str, bytes]
    # Nothing reads the value, and no edit is pending.
    is_plain: bool


def draw(seed, number):
    """A case depends on no other, so one that fails can be run alone."""
    name = f"{seed}:{number}"
    subject = SUBJECTS[number % len(SUBJECTS)]
    chance = random.Random(f"kind {name}")
    readers = chance.choice([0, 0, 1, 1, 2])
    value, addition = subject.value, ""
    match chance.randrange(6):
        case 0:
            value = chance.choice(subject.edited)
        case 1:
            addition = subject.addition
    applied = _files(random.Random(name), subject, readers, subject.value, "")
    files = _files(random.Random(name), subject, readers, value, addition)
    return Case(name, subject, applied, files, is_plain=not readers and files == applied)


def _files(chance, subject, readers, value, addition):
    repetition, index = chance.choice(REPETITIONS)
    address = subject.address + index
    definitions = _definitions(subject, value)
    code, declarations, var_file = chance.choice(definitions)
    accepted = (subject.value, *subject.edited, *([[]] if subject.value is None else []))
    texts = _hcl([json.dumps(each, separators=(",", ":"), sort_keys=True) for each in accepted])

    def holds(read):
        return f"contains({texts}, jsonencode({read}))"

    own, others = [repetition, addition], ""
    for number in range(readers):
        if number == 0 and chance.random() < 0.15:
            condition = _condition("postcondition", holds(_spelt(chance, "self", subject)))
            own.append(block("lifecycle", condition))
        else:
            read, helpers = _read(chance, subject, address, code, f"r{number}")
            others += helpers + chance.choice(_sinks(f"r{number}", read, holds))
    if not readers:
        others += chance.choice(_sinks("bystander", f"{address}.name", lambda read: f'{read} != ""'))
    files = {"main.tf": subject.write(code, "\n".join(filter(None, own)), address) + declarations + others}
    files |= {"terraform.tfvars": var_file} if var_file else {}
    files |= {"child/main.tf": CHILD} if '"./child"' in others else {}
    return {name: text.encode() for name, text in files.items()}


def _hcl(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_hcl(item)}" for key, item in value.items()) + " }"
    return json.dumps(value)


def _locals(**values):
    return block("locals", *(f"{name} = {code}" for name, code in values.items()))


def _definitions(subject, value):
    """Each as the code of the value, what declares it, and the text of a var-file."""
    literal, type_ = _hcl(value), subject.type
    # A missing key sits in an object that has only strings, so that a new key may change its type.
    if subject.value is None:
        entry = _hcl({"name": "a"} | ({} if value is None else {"v": value}))
        reads = ['lookup(%s, "v", null)', "try(%s.v, null)"]
    else:
        entry, reads = _hcl({"v": value}), ["%s.v", 'lookup(%s, "v", null)']
    other = _hcl({"name": "b"} if subject.value is None else {"v": subject.edited[0]})
    # Where a key is added by hand, both entries get it, or their types would not agree.
    both = f"{{ a = {entry}, b = {entry if subject.value is None else other} }}"
    typed = f"object({{ name = optional(string), v = optional({type_}) }})"
    holders = [
        ("local.all.a", _locals(all=both), ""),
        ("local.all.a", _locals(all=f"tomap({both})"), ""),
        ("local.all.a", _locals(all="var.on ? local.some : {}", some=both) + SWITCH, ""),
        ("local.all.a", _locals(all=both, unread="var.on ? local.all : {}") + SWITCH, ""),
        ("local.all.a", _locals(all=f"merge({{}}, {both})"), ""),
        ("local.all[0]", _locals(all=f"tolist(values({both}))"), ""),
        ('var.all["a"]', variable("all", "type = map(any)", f"default = {both}"), ""),
        ('var.all["a"]', variable("all", "type = map(any)"), f"all = {both}\n"),
        ("var.one", variable("one", f"type = {typed}"), f"one = {entry}\n"),
    ]
    found = [(read % holder, text, var_file) for holder, text, var_file in holders for read in reads]
    if subject.value is None:
        return found
    is_list = isinstance(value, list)
    declared = "set(string)" if is_list else type_
    simple = [
        (literal, "", ""),
        ("local.v", _locals(v=literal), ""),
        ("local.v", _locals(v=f"toset({literal})" if is_list else f"({literal})"), ""),
        ("var.v", variable("v", f"default = {literal}"), ""),
        ("var.v", variable("v", f"type = {declared}"), f"v = {literal}\n"),
        ("var.on ? local.v : null", _locals(v=literal) + SWITCH, ""),
    ]
    return found + 3 * simple


def _spelt(chance, start, subject):
    """The way from the resource to its value, each step in one of its spellings."""
    code = start
    for step in subject.path:
        forms = [f"{code}[0]", f"one({code})"]
        if isinstance(step, str):
            forms = [f"{code}.{step}", f'({code})["{step}"]', f'lookup({code}, "{step}", null)']
            forms += [f"({code} . {step})", f"one({code}[*].{step})", f"[for x in [{code}] : x.{step}][0]"]
        code = chance.choice(forms)
    return f"try({code}, {_hcl(subject.value)})" if subject.is_dropped else code


def _read(chance, subject, address, definition, name):
    """An expression that gets the value, from the resource or from its definition, and what it needs."""
    start, helpers = chance.choice(
        [
            (address, ""),
            (f"resource.{address}", ""),
            (f"local.{name}_whole", _locals(**{f"{name}_whole": address})),
            (f"local.{name}_in.it", _locals(**{f"{name}_in": f"merge({{ it = {address} }}, {{}})"})),
            (f"module.{name}_whole.out", _child(f"{name}_whole", address)),
        ]
    )
    read = _spelt(chance, start, subject)
    if chance.random() < 0.3:
        read, helpers = f"({definition})", ""
    return chance.choice(
        [
            (read, helpers),
            (read, helpers),
            (f"try(({address}).tags.missing, {read})", helpers),
            (f'lookup({{}}, "missing", {read})', helpers),
            (f"local.{name}_value", helpers + _locals(**{f"{name}_value": read})),
            (f"module.{name}_value.out", helpers + _child(f"{name}_value", read)),
        ]
    )


CHILD = (
    variable("it")
    + variable("index", "default = 0")
    + block('output "out"', "value = var.it")
    + block('output "unread"', 'value = ["only"][var.index]')
)


def _child(name, value, *more):
    return block(f'module "{name}"', 'source = "./child"', f"it = {value}", *more)


def _condition(kind, code):
    return block(kind, f"condition = {code}", 'error_message = "It has another value."')


def _sinks(name, read, holds):
    """Each fails, replaces or destroys if what it reads gets a value that the author did not write."""
    data = f'resource "terraform_data" "{name}"'
    return [
        block(data, f"triggers_replace = jsonencode({read})"),
        block(data, f"count = {holds(read)} ? 1 : 0"),
        block(data, f"for_each = toset([jsonencode({read})])"),
        block(data, block("lifecycle", _condition("precondition", holds(read)))),
        block(
            f'resource "azurerm_ip_group" "{name}"',
            f'name = "{name}${{md5(jsonencode({read}))}}"',
            'location = "eastus"\nresource_group_name = local.group',
        ),
        _locals(**{f"{name}_unread": f'["only"][{holds(read)} ? 0 : 1]'}),
        _child(f"{name}_unread", "1", f"index = {holds(read)} ? 0 : 1"),
    ]

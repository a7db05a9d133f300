"""The reshapes of azurerm 4 that work a new value out of old ones, which a row cannot say as data."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from codemod import (
    BlockToAttribute,
    InsertBlock,
    Refusal,
    Remove,
    Rename,
    Replace,
    SetAttribute,
    Site,
    Surround,
    code_of,
    new_block,
    new_dynamic_block,
    operand,
    syntax,
    to_hcl,
)
from codemod.rules.rows.blocks import (
    BlockAction,
    BlockTask,
    Draft,
    Names,
    WrittenBlock,
    constant,
    drop_readers,
    is_never_null,
    is_null,
    move_ignores,
    place,
)

_STACK = ("site_config", "application_stack")
_REGISTRY = r"^[^/]+[.:][^/]*/"
_DOCKER_HUB = "index.docker.io"


def _text(site: Site[syntax.Expression] | None) -> str | None:
    value = constant(site.node) if site else None
    return value.string if value else None


def _replace(
    draft: Draft,
    block: WrittenBlock,
    old: Sequence[str],
    codes: Mapping[str, str],
    source: Site[syntax.Expression],
) -> None:
    """New arguments for old ones. Where `source` is null, each keeps the value that it has, if any."""
    draft.edits += [Remove(attribute) for attribute in map(block.attribute, old) if attribute]
    for name, code in codes.items() if not is_null(source.node) else ():
        present = block.expression(name)
        if not is_never_null(block, source):
            other = operand(code_of(present)) if present else "null"
            code = f"{operand(code_of(source))} == null ? {other} : {operand(code)}"
        draft.edits.append(SetAttribute(block.site, name, code))


def _follow(task: BlockTask, draft: Draft, old: Sequence[Names], new: Names) -> None:
    for uses in filter(None, map(task.uses, old)):
        drop_readers(draft, uses)
        move_ignores(draft, uses, new)


@dataclass(frozen=True, slots=True)
class DockerImage(BlockAction):
    image: str
    tag: str
    # Without such an argument, the registry is the start of the image's name.
    registry: str = ""

    @property
    def members(self) -> Sequence[Names]:
        return [(*_STACK, name) for name in (self.image, self.tag, self.registry) if name]

    @property
    def successors(self) -> Sequence[Names]:
        return [(*_STACK, "docker_image_name"), (*_STACK, "docker_registry_url")]

    def __str__(self) -> str:
        return f"{self.image} and {self.tag} become docker_image_name and docker_registry_url."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        for stack in task.written(_STACK):
            image, tag = stack.expression(self.image), stack.expression(self.tag)
            if image and tag:
                old = [names[-1] for names in self.members]
                _replace(draft, stack, old, self._codes(stack, image, tag), image)
                if stack.is_open or not all(value.is_null for value in stack.values(image)):
                    draft.doubts.append(
                        "Move any DOCKER_REGISTRY_SERVER_* of app_settings to docker_registry_url, "
                        "docker_registry_username and docker_registry_password."
                    )
            elif image or tag:
                raise Refusal(f"the block at {place(stack.outer)} has only one of the two")
        _follow(task, draft, self.members, self.successors[0])

    def _codes(
        self, stack: WrittenBlock, image: Site[syntax.Expression], tag: Site[syntax.Expression]
    ) -> dict[str, str]:
        code, text, url = code_of(image), _text(image), to_hcl(f"https://{_DOCKER_HUB}")
        if self.registry and (registry := stack.expression(self.registry)):
            host = f"coalesce({code_of(registry)}, {to_hcl(_DOCKER_HUB)})"
            url = to_hcl(f"https://{given}") if (given := _text(registry)) else f'"https://${{{host}}}"'
        elif not self.registry and text and (found := re.match(_REGISTRY, text)):
            text, url = text[found.end() :], to_hcl(f"https://{found[0][:-1]}")
        elif not self.registry and not text:
            host = f"regex({to_hcl(f'({_REGISTRY[:-1]})/')}, {code})[0]"
            url = f'"https://${{try({host}, {to_hcl(_DOCKER_HUB)})}}"'
            code = f'replace({code}, {to_hcl(f"/{_REGISTRY}/")}, "")'
        version = to_hcl(given)[1:-1] if (given := _text(tag)) else f"${{{code_of(tag)}}}"
        name = to_hcl(text)[1:-1] if text else f"${{{code}}}"
        return {"docker_image_name": f'"{name}:{version}"', "docker_registry_url": url}


@dataclass(frozen=True, slots=True)
class EventHubNames(BlockAction):
    @property
    def members(self) -> Sequence[Names]:
        return [("event_hub_receiver", "event_hub_id")]

    @property
    def successors(self) -> Sequence[Names]:
        return [("event_hub_receiver", name) for name in ("event_hub_name", "event_hub_namespace")]

    def __str__(self) -> str:
        return (
            "event_hub_id becomes the names in it: subscription_id, event_hub_namespace and event_hub_name."
        )

    def draft(self, task: BlockTask, draft: Draft) -> None:
        segments = {"subscription_id": 2, "event_hub_namespace": 8, "event_hub_name": 10}
        for receiver in task.written(("event_hub_receiver",)):
            if site := receiver.expression("event_hub_id"):
                parts = (_text(site) or "").split("/")
                codes = {
                    name: to_hcl(parts[at]) if len(parts) > 10 else f'split("/", {code_of(site)})[{at}]'
                    for name, at in segments.items()
                }
                _replace(draft, receiver, ["event_hub_id"], codes, site)
        _follow(task, draft, self.members, self.successors[0])


@dataclass(frozen=True, slots=True)
class LanguageExtensions(BlockAction):
    @property
    def members(self) -> Sequence[Names]:
        return [("language_extensions",)]

    @property
    def successors(self) -> Sequence[Names]:
        return [("language_extensions", name) for name in ("name", "image")]

    def __str__(self) -> str:
        return "Each item of language_extensions becomes a block, with the image that it stood for."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        images, name = (
            {"R": "R", "PYTHON": "Python3_6_5", "PYTHON_3.10.8": "Python3_10_8"},
            self.members[0][0],
        )
        for cluster in task.written(()):
            if not (attribute := cluster.attribute(name)):
                continue
            site = attribute.at(attribute.node.value)
            items = (
                [_text(site.at(each)) or "" for each in site.node.items]
                if isinstance(site.node, syntax.Tuple)
                else [""]
            )
            if is_null(site.node) or all(item in images for item in items):
                pairs = (
                    {"name": to_hcl(each.partition("_")[0]), "image": to_hcl(images[each])}
                    for each in items
                    if each
                )
                blocks = [new_block(name, arguments) for arguments in pairs]
            else:
                code, table = (
                    operand(code_of(site)),
                    ", ".join(f'"{key}" = "{each}"' for key, each in images.items()),
                )
                arguments = {"name": f'split("_", {name}.value)[0]', "image": f"{{ {table} }}[{name}.value]"}
                for_each = code if is_never_null(cluster, site) else f"{code} == null ? [] : {code}"
                blocks = [new_dynamic_block(name, for_each, arguments)]
            draft.edits += [Remove(attribute), *(InsertBlock(cluster.site, block) for block in blocks)]
            if uses := task.uses(self.members[0]):
                draft.doubts += [
                    f"{place(each)} reads it as strings: take their names." for each in uses.found
                ]


@dataclass(frozen=True, slots=True)
class ConditionJson(BlockAction):
    """In two rounds: the blocks become a list under their own name, which then becomes the JSON."""

    @property
    def members(self) -> Sequence[Names]:
        return [("condition",)]

    @property
    def successors(self) -> Sequence[Names]:
        return [("condition_json",)]

    def __str__(self) -> str:
        return "The condition blocks become condition_json."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        properties = "propertyName = item.property, operator = item.operator, propertyValues = item.values"
        entry = f'{{\n  conditionType = "Property"\n  conditionProperties = {{ {properties} }}\n}}'
        for rule in task.written(()):
            attribute = rule.attribute("condition")
            if rule.has("condition") and rule.has("condition_json"):
                raise Refusal(f"the block at {place(rule.outer)} has both")
            if rule.nested("condition"):
                draft.edits.append(BlockToAttribute(rule.site, "condition", "condition", is_list=True))
            elif attribute:
                value = attribute.node.value
                items = attribute.at(value.when_true if isinstance(value, syntax.Conditional) else value)
                draft.edits.append(Surround(items, "jsonencode([for item in ", f" : {entry}])"))
                draft.edits.append(Rename(attribute, "condition_json"))
        _follow(task, draft, self.members, self.successors[0])


@dataclass(frozen=True, slots=True)
class ConnectionStrings(BlockAction):
    @property
    def members(self) -> Sequence[Names]:
        return [("connection_strings",)]

    @property
    def successors(self) -> Sequence[Names]:
        keys = ("primary", "secondary", "primary_readonly", "secondary_readonly")
        return [(f"{key}_{api}_connection_string",) for api in ("sql", "mongodb") for key in keys]

    def __str__(self) -> str:
        return (
            "connection_strings is gone: each of them is an attribute, such as primary_sql_connection_string."
        )

    def draft(self, task: BlockTask, draft: Draft) -> None:
        uses = task.uses(self.members[0])
        for site in (*uses.found, *uses.shared) if uses else ():
            draft.doubts.append(
                f"Read the one that {place(site)} needs. Only the SQL and MongoDB APIs have them."
            )
            if uses and site in uses.found and isinstance(site.node, syntax.GetAttr):
                account = code_of(site.at(site.node.target))
                items = "".join(f"  {account}.{name},\n" for (name,) in self.successors)
                draft.edits.append(Replace(site.at(site.node), f"compact([\n{items}])"))

"""Changes the expressions that read an attribute, so that they give what they gave."""

from collections.abc import Iterator

from codemod import syntax
from codemod.edit import Edit, Rename, RenameStep, Replace, code_of, operand
from codemod.edit.bodies import free_name, variables_in
from codemod.edit.renames import named_steps, respelled
from codemod.rules.finding import Refusal
from codemod.rules.rows.blocks.conversions import Conversion
from codemod.rules.rows.blocks.task import Draft, enclosing
from codemod.syntax import Attribute, Expression, Node, ObjectItem, Site
from codemod.terraform.analysis.attribute_references import References

UNCHANGED = "{}"
_EACH = "{}[*]"


def is_trigger(site: Site[Node]) -> bool:
    """There Terraform takes an address, and no expression."""
    return any(getattr(node, "name", "") == "replace_triggered_by" for node in enclosing(site))


def rewritten(site: Site[Node], old: str, new: str, reads: str) -> Edit:
    """`reads` is the code that gives the old value, with `{}` for the new one. Raises Refusal."""
    if reads == UNCHANGED or is_trigger(site):
        return RenameStep(site, new, old)
    node, text = site.node, site.text
    steps = [step for name, step in named_steps(node) if name == old]
    if len(steps) != 1 or not isinstance(node, Expression):
        raise Refusal(f"{site.place} reads {old} in a way that cannot be rewritten")
    splice = respelled(steps[0], new)
    head, tail = text[: splice.start - node.start] + splice.text, text[splice.end - node.start :]
    if isinstance(node, syntax.Call):
        target, *others = (code_of(site.at(each)) for each in node.arguments)
        code = _filled(reads, f"{operand(target)}.{new}")
        code = f"try({code}, {others[1]})" if len(others) > 1 else code
    elif isinstance(node, syntax.Splat):
        if None in node.steps or tail.startswith("]"):
            raise Refusal(f"{site.place} reads {old} in a way that cannot be rewritten")
        item = free_name("item", variables_in(node))
        value = _filled(reads, item)
        code = f"[for {item} in {head} : {operand(value) + tail if tail else value}]"
    elif reads.startswith(_EACH) and (pick := pick_from(site)):
        index = pick.text[len(text) :]
        return Replace(pick, f"{head}{tail}{index}{reads.removeprefix(_EACH)}")
    else:
        code = _filled(reads, head + tail)
    return Replace(site.at(node), code)


def pick_from(site: Site[Node]) -> Site[syntax.Index] | None:
    """The expression around a list that takes one item by its number."""
    outer = enclosing(site)[0]
    if isinstance(outer, syntax.Index) and isinstance(outer.key, syntax.Literal):
        return site.at(outer)
    return None


def _filled(reads: str, code: str) -> str:
    return reads.replace(UNCHANGED, code)


def follow(
    draft: Draft, uses: References, new: str, reads: str = UNCHANGED, conversion: Conversion | None = None
) -> None:
    """Takes every reader and every mock along to the new name."""
    old = str(uses.path[-1])
    for site in uses.found:
        try:
            draft.edits.append(rewritten(site, old, new, reads))
        except Refusal as refusal:
            draft.doubts.append(f"{refusal}.")
    for mock in mocks(uses):
        if conversion:
            value = mock.at(mock.node.value)
            draft.edits.append(Replace(value, conversion.code(None, value)))
        elif reads != UNCHANGED:
            draft.notes.append(f"Give the mock at {mock.place} the new form.")
            continue
        draft.edits.append(Rename(mock, new))
    warn_of_the_rest(draft, uses)


def mocks(uses: References) -> Iterator[Site[ObjectItem]]:
    for site in uses.undecided:
        if isinstance(site.node, ObjectItem) and ".tftest." in site.path.name.replace("tofutest", "tftest"):
            yield site.at(site.node)


def warn_of_the_rest(draft: Draft, uses: References) -> None:
    """The places that name the attribute and cannot be changed, and those that may."""
    old, mocked = str(uses.path[-1]), set(mocks(uses))
    for site in uses.undecided:
        if site in uses.shared:
            draft.doubts.append(f"{site.place} reads {old} of other objects too: change it by hand.")
        elif site in mocked:
            continue
        elif isinstance(site.node, ObjectItem):
            draft.doubts.append(f"The type at {site.place} asks for {old}: change it by hand.")
        elif isinstance(site.node, Attribute | syntax.Template):
            if old in site.text or (uses.written == () and _may_set(site, old)):
                draft.doubts.append(f"{site.place} has {old} in a form that tfmend does not edit.")
        elif uses.written:
            draft.notes.append(
                f"{site.place} passes the whole object on: what reads {old} there must follow."
            )


def _may_set(site: Site[Node], name: str) -> bool:
    """Blocks that are given as one value, which is made elsewhere."""
    node = site.node
    is_computed = isinstance(node, Attribute) and not isinstance(node.value, syntax.Tuple | syntax.Object)
    return is_computed and name in site.document.text and not site.document.is_json

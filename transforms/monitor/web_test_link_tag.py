from collections.abc import Iterator
from functools import partial

from codemod import (
    Context,
    Documentation,
    Edit,
    Finding,
    Fix,
    Harm,
    Instance,
    Refusal,
    Resource,
    Safety,
    SetAttribute,
    Surround,
    Transform,
    syntax,
)

WEB_TEST = "azurerm_application_insights_web_test"
COMPONENT = "application_insights_id"
PREFIX = "hidden-link:"
PROBLEM = "The provider tags a web test with a link to Application Insights, and every plan removes it."


class WebTestLinkTag(Transform):
    name = "web-test-link-tag"
    harm = Harm.NOISE
    keywords = (WEB_TEST,)
    doc = Documentation(
        summary="A classic web test has a hidden-link tag that every plan removes.",
        cause="The provider adds the tag `hidden-link:<id of the component>`, and reads it back. A key that "
        "is computed cannot be ignored. Standard web tests do not have the problem.",
        edit=(
            "Adds the tag. Safe where the id is read from an Application Insights block; otherwise unsafe, "
            "as the provider may spell the id in another letter case."
        ),
        effect="Nothing to apply.",
        example='+  tags = { "hidden-link:${azurerm_application_insights.main.id}" = "Resource" }',
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/7026",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        for resource in context.resources(WEB_TEST):
            if any(map(_has_the_tag, context.workspace.siblings(resource.instances[0]))):
                context.skip(resource.block, "the tag is declared or ignored")
                continue
            yield Finding.attempt(resource.block, PROBLEM, partial(_fix, resource), "Add it by hand")


def _has_the_tag(test: Instance) -> bool:
    tags = test["tags"]
    # A key with an id in it is unknown, so it shows only in the strings that the tags are made from.
    sites = (test.expression("tags"), *(part.origin for part in tags.parts(elements=False)))
    ignored = (str(path[1]) for path in test.declaration.ignored.paths if path[0] == "tags" and path[1:])
    strings = (
        site.at(node).text
        for site in filter(None, sites)
        for node in syntax.walk(site.node)
        if isinstance(node, syntax.Template)
    )
    texts = (*tags.entries, *ignored, *strings)
    return test.ignores(("tags",)) or any(PREFIX in text for text in texts)


def _fix(resource: Resource) -> Fix:
    is_exact = all(test[COMPONENT].target("azurerm_application_insights") for test in resource.instances)
    effect = "The fix puts that tag in the code. Nothing to apply."
    if not is_exact:
        effect += " Unsafe, because the drift stays if the provider spells the id in another letter case."
    resolves = tuple((test, ("tags",)) for test in resource.instances)
    safety = Safety.SAFE if is_exact else Safety.UNSAFE
    return Fix((_edit(resource.instances[0]),), safety, effect, resolves=resolves, expected=True)


def _edit(test: Instance) -> Edit:
    component, tags = test.expression(COMPONENT), test.expression("tags")
    if component is None or component.is_multiline:
        raise Refusal(f"{COMPONENT} is not a one-line expression")
    is_quoted = isinstance(component.node, syntax.Template)
    component_id = component.text[1:-1] if is_quoted else f"${{{component.text}}}"
    link = f'{{ "{PREFIX}{component_id}" = "Resource" }}'
    return Surround(tags, "merge(", f", {link})") if tags else SetAttribute(test.site, "tags", link)

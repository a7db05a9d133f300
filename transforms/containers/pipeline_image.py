import re

from codemod import AttributeChange, AttributePath, Documentation, Harm, IgnoreRule, Instance, Row, symptoms
from transforms.web.apps import WEB_APPS

TYPES = ("azurerm_container_app", "azurerm_container_app_job", *WEB_APPS, *(f"{a}_slot" for a in WEB_APPS))
STACK = ("site_config", 0, "application_stack", 0)
# The last two are the spellings before azurerm 3.63.
STACK_IMAGES = ("docker_image_name", "docker_image_tag", "docker_container_tag")
# The images that Azure itself starts a new app with.
_PLACEHOLDER = r"k8se/quickstart|azuredocs/containerapps-helloworld|appsvc/staticsite"
HIDDEN = (
    "The fix ignores the image. Terraform will no longer deploy one, and a rebuilt app runs the one in the "
    "code."
)
DOUBT = "only you know whether a pipeline owns the image"


def _images(app: Instance) -> list[AttributePath]:
    template = app.first("template")
    paths = [(*container.path, "image") for container in template.nested("container")] if template else []
    return [path for path in (*paths, *((*STACK, name) for name in STACK_IMAGES)) if not app.at(path).is_null]


def _is_placeholder(app: Instance, path: AttributePath) -> bool:
    image = app.at(path)
    return bool(re.search(_PLACEHOLDER, image.string or "")) and not image.is_open


def _placeholders(app: Instance) -> list[AttributePath]:
    """Where a library's callers choose the image, its default or one caller's choice is just an example."""
    apps = [app, *(other for other in app.scope.workspace.siblings(app) if other.scope.config.library)]
    return [path for path in _images(app) if all(_is_placeholder(each, path) for each in apps)]


def _was_deployed(change: AttributeChange) -> bool:
    """Any other new image in a plan is Terraform's own deployment."""
    image = str(change.planned)
    is_stand_in = bool(re.search(_PLACEHOLDER, image)) or image.rpartition(":")[2] == "latest"
    return is_stand_in or symptoms.from_outside(change)


class PipelineImage(IgnoreRule):
    name = "pipeline-image"
    harm = Harm.DISRUPTS
    why_ignored = "A pipeline deploys the image."
    doc = Documentation(
        summary="If a pipeline deploys an image, the next apply rolls it back.",
        cause="The code holds a first image for a container app or a web app, and a pipeline deploys the "
        "real ones.",
        edit="Ignores that one image, where the code holds one of Azure's placeholders or a plan records a "
        "deployment from outside or goes back to `latest`. Always unsafe, as it is a question of who "
        "owns the image.",
        effect="Terraform can no longer deploy an image, and a rebuilt app runs the one in the code.",
        example="+  lifecycle {\n+    ignore_changes = [template[0].container[0].image]\n+  }",
        link="https://github.com/Azure/terraform-azurerm-avm-res-app-containerapp/issues/54",
    )
    rows = (
        Row(
            types=TYPES,
            needs_plan=True,
            ignore=_images,
            narrow=True,
            symptom=_was_deployed,
            problem="The plan changes the image, and so may roll back what a pipeline has deployed.",
            effect=HIDDEN,
            doubt=DOUBT,
        ),
        Row(
            types=TYPES,
            ignore=_placeholders,
            problem="The image is a placeholder. If a pipeline deploys another, the next apply undoes that.",
            effect=HIDDEN,
            doubt=DOUBT,
        ),
    )

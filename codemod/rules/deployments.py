"""Code that may be applied several times, with values that the files do not show."""

from codemod.terraform import Instance

# Why it is unsafe to write one deployment's live value of an argument that forces a replacement.
OTHER_DEPLOYMENTS = "it could replace this resource in another deployment of the code"


def may_be_deployed_again(instance: Instance) -> bool:
    """Its name or its group rests on a variable that the files do not set."""
    values = (instance[name] for name in ("name", "resource_group_name", "parent_id"))
    return any(
        part.is_open or (not part.known and part.trail and part.trail[-1].label.startswith("var."))
        for value in values
        for part in value.parts()
    )

from codemod.discovery import discover
from codemod.terraform import Knowledge, Workspace


def workspace_of(folder, files, knowledge=None, **options):
    """Write the files, and open the one project that they make."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    [project] = discover([folder]).projects
    return Workspace(project, knowledge or Knowledge(), **options)


def instances(workspace, type_="demo"):
    return [instance for resource in workspace.resources(type_) for instance in resource.instances]


def resource(name="it", type_="demo", /, **arguments):
    lines = "".join(f"  {key} = {code}\n" for key, code in arguments.items())
    return f'resource "{type_}" "{name}" {{\n{lines}}}\n'


def block(header, **arguments):
    kind, *labels = header.split()
    lines = "".join(f"  {key} = {code}\n" for key, code in arguments.items())
    return " ".join([kind, *(f'"{label}"' for label in labels)]) + f" {{\n{lines}}}\n"

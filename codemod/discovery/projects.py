"""From PATH to the projects that can be checked apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType

from codemod.discovery.data_readers import DataReaders
from codemod.discovery.installs import Downloader, Installations
from codemod.discovery.module_graph import ModuleGraph, ModuleSummary
from codemod.discovery.narrowing import files_of, only
from codemod.discovery.outsiders import Outsiders
from codemod.discovery.roots import ConfigPlanner, NamedVarFiles
from codemod.discovery.stacks import Stacks
from codemod.discovery.submodules import Submodules
from codemod.discovery.terragrunt import Units
from codemod.discovery.tree import Problem, Tree, is_within
from codemod.discovery.var_files import VarFileKeys
from codemod.discovery.walk import Exclusions, Selection
from codemod.terraform.config.coverage import Coverage
from codemod.terraform.config.paths import MODULE_SUFFIXES, UNIT_FILES, VAR_SUFFIXES, module_files, real_path
from codemod.terraform.config.project import Project, RootConfig
from codemod.terraform.config.registry_models import Model

_Configs = Mapping[ModuleSummary, Sequence[RootConfig]]


@dataclass(eq=False, frozen=True, repr=False, slots=True)
class Discovery:
    # Those that have a file in scope, in the order of their first folders.
    projects: tuple[Project, ...]
    errors: tuple[Problem, ...]
    # What was passed over, and why.
    notes: tuple[Problem, ...]
    # The files under PATH that are neither excluded nor ignored, and the modules that hold one.
    in_scope: frozenset[Path]
    module_count: int
    coverage: Coverage
    # It keeps all that was read alive, so it is there only if `narrowable` asks for it.
    coverage_of: Callable[[Sequence[Project]], Coverage] | None = field(compare=False)
    # The folders under PATH, if nothing narrows the run or adds to what is on disk. Else none.
    folders: tuple[Path, ...] = ()

    def within(self, projects: Sequence[Project]) -> "Discovery":
        """Of narrower projects. The errors stay, since what cannot be read may be part of them."""
        assert self.coverage_of
        in_scope = frozenset().union(*(project.in_scope for project in projects))
        return replace(
            self,
            projects=tuple(projects),
            in_scope=in_scope,
            module_count=_module_count(projects, in_scope),
            coverage=self.coverage_of(projects),
        )


def discover(
    paths: Iterable[Path],
    *,
    exclude: Iterable[Exclusions] = (),
    var_files: Sequence[Path] = (),
    root_var_files: Mapping[Path, Sequence[Sequence[Path]]] = MappingProxyType({}),
    keywords: Iterable[str] = (),
    boundary: Path | None = None,
    models: Sequence[Model] = (),
    downloader: Downloader | None = None,
    every_read: bool = False,
    narrowable: bool = False,
) -> Discovery:
    """Find the projects that PATH is part of. It never raises for what it finds on disk.

    `var_files` are passed together, and `root_var_files` gives a root its alternatives. If one of them is
    unusable there are no projects, since a guess is not what was asked for. Nothing that a file refers to is
    followed out of `boundary`. `downloader` gets the modules that are not installed. With `every_read`,
    `read_patterns` is filled in for all modules. Only with `narrowable` can `within` be called on the result.
    """
    exclude = list(exclude)
    is_plain = not (var_files or downloader or any(each.patterns for each in exclude))
    tree = Tree(boundary and real_path(boundary))
    selection = Selection(tree, paths, exclude)
    walked = selection.walked()
    graph = ModuleGraph(tree, keywords)
    for folder in walked:
        graph.add(folder)
    keys = VarFileKeys(tree)
    outsiders = Outsiders(tree, graph, walked)
    installations = Installations(tree, graph, models, downloader)
    unit_configs, units = _follow_calls(tree, graph, keys, selection, outsiders, installations)
    named = NamedVarFiles(tree, graph, keys, selection)
    planner = ConfigPlanner(graph, keys, unit_configs, named.configured(root_var_files))
    configs = named.apply(var_files, planner, planner.plan(walked, tree.links))
    outsiders.find_readers(configs)

    data = DataReaders(tree, graph, selection, configs, units, every_read)
    components = _components(graph, configs, tree, data.readers)
    found = (_project(modules, configs, tree, selection) for modules in components)
    projects = sorted(
        (data.into(outsiders.into(project)) for project in found if project.in_scope),
        key=lambda p: next(iter(p.modules)),
    )
    submodules = Submodules(tree, selection, walked)
    projects = [
        replace(each, submodules=held) if (held := submodules.holding(each.editable)) else each
        for each in projects
    ]
    if selection.named_files:
        projects = [_with_roots_of_named_inputs(project, selection) for project in projects]
    projects = installations.into(list(_with_editable_tests(projects, selection)))
    in_scope = frozenset().union(*(project.in_scope for project in projects))
    errors = {*selection.errors, *named.errors, *_read_errors(tree, selection, projects)}
    notes = {note for note in (units.notes if units else ()) if selection.names(note.path)} | {
        *installations.notes
    }
    notes |= {*outsiders.notes(in_scope, {note.path for note in notes}), *_notes(tree, selection, in_scope)}
    notes.update(submodules.notes())
    usable = () if named.errors else tuple(projects)
    return Discovery(
        usable,
        tuple(sorted(errors)),
        tuple(sorted(notes)),
        in_scope,
        _module_count(projects, in_scope),
        installations.coverage(projects),
        installations.coverage if narrowable else None,
        tuple(each.path for each in walked if selection.covers(each.path)) if is_plain else (),
    )


def _module_count(projects: Sequence[Project], in_scope: frozenset[Path]) -> int:
    """How many modules hold a file in scope."""
    modules = {path for p in projects for path, files in p.modules.items() if not in_scope.isdisjoint(files)}
    configs = (config for project in projects for config in project.configs)
    return len(modules | {each.root for each in configs if each.remote and each.terragrunt[0] in in_scope})


def _follow_calls(
    tree: Tree,
    graph: ModuleGraph,
    keys: VarFileKeys,
    selection: Selection,
    outsiders: Outsiders,
    installations: Installations,
) -> tuple[list[RootConfig], Units | None]:
    """Those that no literal source in a module shows. Gives the configurations of units and components."""
    walked = selection.walked()
    stacks = Stacks(tree, graph, walked)
    installations.components = {key: each for key, each in stacks.calls.items() if selection.names(key[0])}
    for call in stacks.followed:
        outsiders.add_reads([module.path for module in call.callees(tree, graph, ())], call.reads)
    if not (folders := [folder for folder in walked if not folder.files.isdisjoint(UNIT_FILES)]):
        outsiders.find_calls(keys, stacks.configs, stacks.unfollowed)
        return stacks.configs, None
    units = Units(tree, graph, folders, selection.top_of)
    installations.read_units(units, selection.names)
    configs = [*units.configs, *stacks.configs]
    outsiders.find_calls(keys, configs, [*units.unfollowed, *stacks.unfollowed])
    outsiders.lent_var_files = units.lent_var_files
    for roots, found in units.dependencies():
        outsiders.add_reads(roots, found)
    for homes, found in units.input_reads():
        outsiders.add_reads(homes, found, of_inputs=True)
    return configs, units


def _config_files(configs: Iterable[RootConfig]) -> Iterator[Path]:
    return (file for config in configs for file in config.input_files)


def _components(
    graph: ModuleGraph, configs: _Configs, tree: Tree, data_readers: Mapping[Path, list[ModuleSummary]]
) -> Iterator[list[ModuleSummary]]:
    """Modules are joined by a call, or by a file that both read."""
    targets = set(tree.links.values())
    readers: dict[Path, list[ModuleSummary]] = defaultdict(list)
    readers |= {file: list(modules) for file, modules in data_readers.items()}
    for module in graph.modules.values():
        linked = [file for file in module.files if file in tree.links or file in targets] if targets else []
        for file in {*linked, *_config_files(configs.get(module, ()))}:
            readers[tree.links.get(file, file)].append(module)
    sharing: dict[ModuleSummary, list[ModuleSummary]] = defaultdict(list)
    for first, *others in readers.values():
        sharing[first] += others
        for other in others:
            sharing[other].append(first)
    seen: set[ModuleSummary] = set()
    for start in graph.modules.values():
        component = [] if start in seen else [start]
        seen.add(start)
        for module in component:
            fresh = {*module.callees, *module.callers, *sharing.get(module, ())} - seen
            seen |= fresh
            component += fresh
        if component:
            yield sorted(component, key=lambda module: module.path.parts)


def _project(modules: list[ModuleSummary], configs: _Configs, tree: Tree, selection: Selection) -> Project:
    own_configs = tuple(config for module in modules for config in configs.get(module, ()))
    inputs = set(_config_files(own_configs))
    files = [*(file for module in modules for file in module.files), *inputs]
    links = {file: tree.links[file] for file in files if file in tree.links} if tree.links else {}
    in_scope = {file for module in modules for file in selection.choose(module.path, module.files)}
    in_scope.update(filter(selection.names, [*inputs, *links.values()]))
    in_scope.difference_update(link for link, target in links.items() if not selection.names(target))
    editable = in_scope
    if selection.named_files:
        beside = set(filter(selection.may_edit, [*files, *links.values()]))
        editable = in_scope | {file for file in beside if links.get(file, file) in beside}
    return Project(
        modules={module.path: module.files for module in modules},
        configs=own_configs,
        in_scope=frozenset(in_scope),
        editable=frozenset(editable),
        calls={module.path: tuple(callee.path for callee in module.callees) for module in modules},
        missing_calls={module.path: module.missing_callees for module in modules if module.missing_callees},
        links=links,
        sources={(m.path, call): source for m in modules for call, source in m.sources.items()},
        names_set_elsewhere={m.path: m.names_set_elsewhere for m in modules if m.names_set_elsewhere},
        top=next(filter(None, (selection.top_of(module.path) for module in modules)), None),
        boundary=tree.boundary,
        size=sum(module.size for module in modules),
        keywords=frozenset().union(*(module.keywords for module in modules)),
    )


def _with_roots_of_named_inputs(project: Project, selection: Selection) -> Project:
    """A var-file or a unit that is given as PATH stands for the root configurations that read it."""
    named = selection.named_files & project.in_scope
    readers = {
        config
        for config in project.configs
        if config.selected and any(project.links.get(f, f) in named for f in config.input_files)
    }
    if not readers:
        return project
    code = project.in_scope.difference(_config_files(project.configs), project.links.values())
    kept = {
        config
        for config in project.configs
        if config in readers
        or not project.in_scope.isdisjoint(config.input_files)
        or (code and not code.isdisjoint(files_of(project, [config])))
    }
    files = {
        file for file in files_of(project, readers) if selection.allows(file) and file not in project.links
    }
    homes = {config.root for config in readers if config.unit in (None, config.root)}
    own = {file for file in files if any(is_within(file, home) for home in homes)}
    project = replace(project, in_scope=project.in_scope | files, editable=project.editable | own)
    return only(project, kept.__contains__)


def _with_editable_tests(projects: Sequence[Project], selection: Selection) -> Iterator[Project]:
    """A rename reaches into tests. Projects are fixed apart, so none may write a file that another reads."""
    tests = [{path for paths in project.tests.values() for path in paths} for project in projects]
    readers = Counter(path for own in tests for path in own)
    for project, own in zip(projects, tests, strict=True):
        editable = {
            path for path in own if readers[path] == 1 and selection.may_edit(path) and not path.is_symlink()
        }
        yield replace(project, editable=project.editable | editable) if editable else project


def _read_errors(tree: Tree, selection: Selection, projects: Iterable[Project]) -> Iterator[Problem]:
    """Failures under PATH, and in the files that give it meaning."""
    yield from (Problem(path, cause) for path, cause in tree.unlisted.items() if selection.covers(path))
    if tree.unread:
        needed = {file for project in projects for files in project.modules.values() for file in files}
        needed.update(file for project in projects for file in _config_files(project.configs))
        for file, cause in tree.unread.items():
            if file in needed or selection.names(file):
                yield Problem(file, cause)


def _notes(tree: Tree, selection: Selection, in_scope: frozenset[Path]) -> Iterator[Problem]:
    for file in selection.named_files - in_scope:
        if not selection.names(file):
            yield Problem(file, "is excluded")
        elif file.name.endswith(VAR_SUFFIXES):
            yield Problem(file, "belongs to no root module that was found; name it with --var-file")
        elif file.name.endswith(MODULE_SUFFIXES):
            yield Problem(file, "is not loaded: its name is hidden, or a .tofu file takes its place")
    for path, cause in tree.unlisted.items():
        if not selection.covers(path):
            yield Problem(path, f"{cause}, so callers in it are not seen")
    for link, target in list(tree.links.items()):
        if link not in tree.unread and selection.names(link) and not selection.names(target):
            yield Problem(link, "links to a file that is not under PATH, so it is read and never written")
    for folder in selection.walked():
        if not folder.linked_folders or not selection.covers(folder.path):
            continue
        for name in folder.linked_folders:
            linked = tree.follow(folder.path, name)
            if linked and not selection.covers(linked.path) and module_files(linked.files):
                yield Problem(
                    folder.path / name, "links to a folder that is not under PATH, so it is left alone"
                )

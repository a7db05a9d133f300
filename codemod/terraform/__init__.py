"""What the files mean: modules, values and their origins, consumers and versions."""

from codemod.terraform.analysis.consumers import Anchor, Consumer, Role
from codemod.terraform.analysis.deferral import (
    Deferral,
    consumers_of_result,
    deferred_by,
    depends_on,
    reads_within,
    triggered_by,
)
from codemod.terraform.config.calls import source_of
from codemod.terraform.config.declarations import Declaration, Layers
from codemod.terraform.config.modules import Module, is_foreign, is_override, place_of
from codemod.terraform.config.project import Project, RootConfig
from codemod.terraform.config.provider_knowledge import Knowledge
from codemod.terraform.config.provider_tables import Table
from codemod.terraform.config.registry_models import Model
from codemod.terraform.config.schemas import Member, Schema
from codemod.terraform.config.versions import Versions
from codemod.terraform.eval.budget import EvaluationLimit
from codemod.terraform.eval.instances import Instance, ResolvedBlock
from codemod.terraform.eval.requirements import provider_constraints
from codemod.terraform.eval.scopes import Scope
from codemod.terraform.eval.values import MissingKey, Step, Unknown, Value
from codemod.terraform.workspace import Resource, Workspace

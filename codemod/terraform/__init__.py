"""What the files mean: modules, values and their origins, consumers and versions."""

from codemod.terraform.bodies import Body, Instance
from codemod.terraform.calls import source_of
from codemod.terraform.declarations import Declaration, Layers
from codemod.terraform.deferral import Deferral, consumers_of_result, deferred_by, depends_on, reads_within
from codemod.terraform.knowledge import Knowledge
from codemod.terraform.layout import Project, Run
from codemod.terraform.limits import EvaluationLimit
from codemod.terraform.models import Model
from codemod.terraform.modules import Module, is_override
from codemod.terraform.requirements import provider_constraints
from codemod.terraform.schemas import Member, Schema
from codemod.terraform.scopes import Scope
from codemod.terraform.search import Anchor, Consumer, Role
from codemod.terraform.tables import Table
from codemod.terraform.triggers import triggered_by
from codemod.terraform.values import Gap, Step, Unknown, Value, in_model
from codemod.terraform.versions import Versions
from codemod.terraform.workspace import Resource, Workspace

__all__ = [
    "Anchor",
    "Body",
    "Consumer",
    "Declaration",
    "Deferral",
    "EvaluationLimit",
    "Gap",
    "Instance",
    "Knowledge",
    "Layers",
    "Member",
    "Model",
    "Module",
    "Project",
    "Resource",
    "Role",
    "Run",
    "Schema",
    "Scope",
    "Step",
    "Table",
    "Unknown",
    "Value",
    "Versions",
    "Workspace",
    "consumers_of_result",
    "deferred_by",
    "depends_on",
    "in_model",
    "is_override",
    "provider_constraints",
    "reads_within",
    "source_of",
    "triggered_by",
]

"""Gives an input variable its value: from the call, the var-files or the default."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codemod.syntax import Literal
from codemod.terraform.config.declarations import Declaration, top_level_attribute
from codemod.terraform.config.paths import auto_var_files
from codemod.terraform.config.types import Type
from codemod.terraform.eval.conversion import Converter
from codemod.terraform.eval.values import MissingKey, Step, Unknown, Value, unknown

if TYPE_CHECKING:
    from codemod.terraform.eval.scopes import Scope


def variable_value(scope: Scope, variable: Declaration) -> Value:
    declared = variable.value_type
    given = _given(scope, variable)
    if given is None:
        value = _default(scope, variable, declared)
    elif given.is_null and not is_nullable(variable):
        value = _default(scope, variable, declared).via(inputs=(given,))
        value.missing_key = given.missing_key
    else:
        value = given
    if declared.kind != "any":
        value = Converter(scope.budget, scope.evaluate).convert(value, declared)
    is_open = scope.call is None and scope.config.library
    sensitive = _flag(variable, "sensitive") is True
    if is_open or sensitive:
        mark = Step(f"var.{variable.name}", variable.site, open=is_open, sensitive=sensitive, silent=True)
        return value.via((mark,))
    return value


def is_nullable(variable: Declaration) -> bool:
    return _flag(variable, "nullable") is not False


def _flag(variable: Declaration, name: str) -> object:
    site = variable.expression(name)
    return site.node.value if site and isinstance(site.node, Literal) else None


def _given(scope: Scope, variable: Declaration) -> Value | None:
    name = variable.name
    if scope.call:
        return scope.call[name] if scope.call.attribute(name) else None
    config = scope.config
    if name in config.set_outside:
        return Value(Unknown(f"var.{name} is set when Terraform is run", sound=True))
    if config.stack:
        return scope.component.input(name)
    generated = scope.unit.generated if config.terragrunt else {}
    for file, key in config.remote.settings if config.remote else ():
        if key == name and file not in generated:
            return unknown(f"the {file} of the unit's module sets var.{name} too")
    for path in reversed(config.var_files):
        is_automatic = (
            bool(generated) and path.parent in (config.root, config.unit) and auto_var_files([path.name])
        )
        if is_automatic and (value := scope.unit.generated_setting(name, path.name)):
            return value
        if is_automatic and path.name in generated:
            continue
        var_file = scope.workspace.checked_document(path)
        if var_file is None:
            return unknown(f"{path.name} cannot be read")
        scope.budget.grant(var_file, len(var_file.data))
        if setting := top_level_attribute(var_file, name):
            return scope.evaluate(setting.at(setting.node.value))
    given = (
        (scope.unit.generated_setting(name, None) or scope.unit.input(name)) if config.terragrunt else None
    )
    if given is None and scope.config.hides(name):
        return unknown(f"var.{name} may be set in a file that is not followed")
    return given


def _default(scope: Scope, variable: Declaration, declared: Type) -> Value:
    site = variable.expression("default")
    if site is None:
        return Value(Unknown(f"var.{variable.name} has no value in the files", sound=True))
    value = scope.evaluate(site).via()
    if scope.call:
        value.missing_key = MissingKey(scope.call.site, variable.name, declared)
    elif scope.config.var_files and (
        var_file := scope.workspace.checked_document(scope.config.var_files[-1])
    ):
        value.missing_key = MissingKey(var_file, variable.name, declared)
    elif scope.config.remote and scope.config.terragrunt:
        # Inputs are passed as text, which Terraform takes for a string unless the variable has a type.
        keeps_type = variable.attribute("type") or value.string is not None
        if keeps_type and (inputs := scope.unit.own_inputs):
            value.missing_key = MissingKey(inputs, variable.name, declared)
    return value

"""Runs Terraform or OpenTofu around a set of fixes, and keeps those that do no harm."""

from codemod.verify.rounds import mend
from codemod.verify.verification import Check, Mode, Verification, VerifyError, VerifyOptions
from codemod.verify.verifier import verify

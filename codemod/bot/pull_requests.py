"""The life of the pull requests of one repository.

Writes are ordered so that the next run finishes whatever a killed one began: a branch is pushed before its
request is opened or edited, and a request is closed before its branch is deleted.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from codemod.bot.body import closing_body, render_body
from codemod.bot.clone import Branch, Clone
from codemod.bot.errors import BotError
from codemod.bot.forges import Forge, NewRequest, Repository, Request, RequestState
from codemod.bot.marker import VERSION, Marker, branch_name, read_marker
from codemod.bot.policy import Policy
from codemod.bot.proposal import Proposal, Scan
from codemod.bot.visits import RequestAction, RequestStep

_EDITED = "a person has committed to the branch"
_NARROWER = "it came from a rule, plan, flag or path that this run lacks"
_INCOMPLETE = "the scan was not complete"


class Lifecycle:
    def __init__(
        self, forge: Forge, repository: Repository, clone: Clone, scan: Scan, policy: Policy
    ) -> None:
        self._forge = forge
        self._repository = repository
        self._clone = clone
        self._scan = scan
        self._policy = policy
        self._room = policy.max_open
        self.steps: list[RequestStep] = []
        self.errors: list[str] = []

    def run(self) -> None:
        base = self._clone.base_name
        proposals = {branch_name(p.grouping, p.name, base): p for p in self._scan.proposals}
        requests = self._forge.open_requests(self._repository)
        for request in sorted(requests, key=lambda request: request.number):
            marker = read_marker(request.body) if request.base == base else None
            if marker:
                self._room -= 1
            if marker or request.branch in proposals:
                self._attempt(
                    request.branch, partial(self._tend, request, marker, proposals.get(request.branch))
                )
        taken = {request.branch for request in requests}
        new = {name: proposal for name, proposal in proposals.items() if name not in taken}
        past = self._forge.past_requests(self._repository, new.keys())
        for name, proposal in new.items():
            self._attempt(name, partial(self._offer, name, proposal, [r for r in past if r.branch == name]))

    def _attempt(self, branch: str, act: Callable[[], RequestStep]) -> None:
        """One request that fails does not stop the others."""
        try:
            self.steps.append(act())
        except BotError as error:
            self.errors.append(f"{branch}: {error}")

    def _tend(self, request: Request, marker: Marker | None, proposal: Proposal | None) -> RequestStep:
        branch = self._clone.branch(request.branch)
        if marker is None:
            return _step(RequestAction.LEAVE, request, "a person has changed its base or removed its marker")
        if marker.version != VERSION:
            return _step(RequestAction.LEAVE, request, "a later release of tfmend made it")
        if branch and not branch.untouched:
            return _step(RequestAction.LEAVE, request, _EDITED)
        if proposal is None:
            return self._retire(request, marker, branch)
        return self._refresh(request, marker, branch, proposal)

    def _retire(self, request: Request, marker: Marker, branch: Branch | None) -> RequestStep:
        if not self._scan.complete:
            return _step(RequestAction.LEAVE, request, _INCOMPLETE)
        if not self._scan.coverage.covers(marker.coverage):
            return _step(RequestAction.LEAVE, request, _NARROWER)
        if not self._policy.dry_run:
            body = closing_body(request.body, marker, self._forge.body_limit)
            self._forge.edit(self._repository, request, body, close=True)
        self._room += 1
        if branch and not self._policy.dry_run:
            self._attempt_deletion(request.branch)
        return _step(RequestAction.CLOSE, request, "its fix is no longer proposed")

    def _attempt_deletion(self, name: str) -> None:
        try:
            self._clone.push(name, "")
        except BotError as error:
            self.errors.append(f"{name}: closed, but the branch was not deleted: {error}")

    def _refresh(
        self, request: Request, stored: Marker, branch: Branch | None, proposal: Proposal
    ) -> RequestStep:
        marker = proposal.marker
        same_fix = marker.fix == stored.fix
        if same_fix:
            # This run's exclusions have proved not to hide the fix.
            marker = replace(
                marker,
                coverage=replace(marker.coverage, limits=marker.coverage.limits | stored.coverage.limits),
            )
        elif doubt := self._doubt(stored, branch, proposal):
            return _step(RequestAction.LEAVE, request, doubt)
        body = render_body(proposal, marker, self._forge.body_limit)
        current = branch is not None and self._clone.merges_into(branch, proposal.files)
        reworded = replace(marker, coverage=stored.coverage, places=stored.places) != stored
        reworded |= not marker.coverage.limits <= stored.coverage.limits
        if current and not reworded:
            return _proposing(_step(RequestAction.UNCHANGED, request), proposal, body)
        if not self._policy.dry_run:
            if not current:
                self._push(request.branch, proposal)
            if body != request.body:
                self._forge.edit(self._repository, request, body)
        if current:
            reason = "its description changed"
        else:
            reason = "its branch no longer merges as it should" if same_fix else "its fix changed"
        return _proposing(_step(RequestAction.UPDATE, request, reason), proposal, body)

    def _doubt(self, stored: Marker, branch: Branch | None, proposal: Proposal) -> str:
        """Why a different fix may only mean that this scan saw less."""
        if not self._scan.coverage.covers(stored.coverage):
            return _NARROWER
        if not self._scan.complete and branch and self._clone.changed_paths(branch) - proposal.files.keys():
            return _INCOMPLETE
        return ""

    def _offer(self, name: str, proposal: Proposal, past: Sequence[Request]) -> RequestStep:
        marker = proposal.marker
        body = render_body(proposal, marker, self._forge.body_limit)
        branch = self._clone.branch(name)
        if step := self._obstacle(name, marker, branch, past):
            return _proposing(step, proposal, body)
        self._room -= 1
        if self._policy.dry_run:
            return _proposing(RequestStep(RequestAction.OPEN, name), proposal, body)
        if not (
            branch and branch.parent == self._clone.base and self._clone.merges_into(branch, proposal.files)
        ):
            self._push(name, proposal)
        new = NewRequest(
            name, self._clone.base_name, proposal.title, body, self._policy.labels, self._policy.draft
        )
        opened = self._forge.open(self._repository, new)
        return _proposing(
            RequestStep(RequestAction.OPEN, name, opened.caveat, opened.number, opened.url), proposal, body
        )

    def _obstacle(
        self, name: str, marker: Marker, branch: Branch | None, past: Sequence[Request]
    ) -> RequestStep | None:
        for request in past:
            stored = read_marker(request.body)
            if request.state is RequestState.CLOSED and stored and stored.refuses(marker):
                return _step(RequestAction.REFUSED, request, "a person closed it")
        merged = {request.head for request in past if request.state is RequestState.MERGED}
        # What was merged is safe in the base, whoever wrote it.
        if branch and not branch.untouched and branch.tip not in merged:
            return RequestStep(RequestAction.LEAVE, name, _EDITED)
        if self._room <= 0:
            return RequestStep(RequestAction.HOLD, name, f"--max-open is {self._policy.max_open}")
        if merged and self._clone.base_has_moved():
            return RequestStep(RequestAction.HOLD, name, "it may have been merged during this run")
        return None

    def _push(self, name: str, proposal: Proposal) -> None:
        policy = self._policy
        commit = self._clone.commit(
            proposal.files, proposal.commit_message, policy.author, signoff=policy.signoff
        )
        self._clone.push(name, commit)


def _step(action: RequestAction, request: Request, reason: str = "") -> RequestStep:
    return RequestStep(action, request.branch, reason, request.number, request.url)


def _proposing(step: RequestStep, proposal: Proposal, body: str) -> RequestStep:
    return replace(step, title=proposal.title, body=body, patch=proposal.patch)

"""The teams and work items of the fake Azure DevOps. Its projects use the Scrum process."""

import re

from tests.bot.forges.fake import PAGE_SIZE, Refusal
from tests.bot.forges.front import Reply
from tests.bot.forges.people import TEAM, USERS

IDENTITIES = {f"11111111-0000-0000-0000-{n:012}": name for n, name in enumerate((TEAM, *USERS))}
# Work items that people made, and their projects.
WORK_ITEMS = {7: "acme", 8: "payroll"}
_STATES = {"To Do": "Proposed", "In Progress": "InProgress", "Done": "Completed", "Removed": "Removed"}
_QUERY = (
    r"SELECT \[System.Id\] FROM WorkItems WHERE \[System.TeamProject\] = @project AND "
    r"\[System.CreatedBy\] = @Me AND \[System.Title\] = '((?:[^']|'')*)' ORDER BY \[System.Id\] DESC"
)


class Boards:
    """A work item is kept with the repository that its title names."""

    def __init__(self, forge):
        self._forge = forge

    def routes(self):
        teams, wit = "/org/_apis/projects/[^/]+/teams", "/org/([^/]+)/_apis/wit"
        team, *users = IDENTITIES.items()
        people = [
            {"id": key, "displayName": name, "uniqueName": f"{name}@example.invalid"} for key, name in users
        ]
        states = [{"name": name, "category": category} for name, category in _STATES.items()]
        return {
            f"GET {teams}": lambda call: self._page(call, [{"id": team[0], "name": team[1]}]),
            f"GET {teams}/{team[0]}/members": lambda call: self._page(
                call, [{"identity": p} for p in people]
            ),
            f"GET {wit}/workitemtypecategories/Microsoft.TaskCategory": lambda *_: Reply(
                200, {"defaultWorkItemType": {"name": "Task"}}
            ),
            f"GET {wit}/workitemtypes/Task/states": lambda *_: Reply(200, {"value": states}),
            f"POST {wit}/wiql": self._query,
            rf"POST {wit}/workitems/\$Task": self._create,
            rf"GET {wit}/workitems/(\d+)": self._get,
            rf"PATCH {wit}/workitems/(\d+)": self._update,
        }

    def _page(self, call, items):
        query = self._forge.parameters(call, "api-version", "$top", "$skip")
        return Reply(200, {"value": items[int(query.get("$skip", 0)) :][:PAGE_SIZE]})

    def _issues(self, project):
        return {i.number: i for r in self._forge.repositories if r.owner == project for i in r.issues()}

    def _shown(self, project, issue):
        fields = {
            "System.TeamProject": project,
            "System.WorkItemType": "Task",
            "System.Title": issue.title,
            "System.State": "To Do" if issue.state == "open" else "Done",
            "System.Description": issue.body,
        }
        return Reply(200, {"id": issue.number, "fields": fields})

    def _changes(self, call, *known):
        require = self._forge.require
        require(call.headers["Content-Type"] == "application/json-patch+json", "the body is not a JSON patch")
        require(
            all(step.keys() == {"op", "path", "value"} and step["op"] == "add" for step in call.json), "op"
        )
        fields = {step["path"].removeprefix("/fields/System."): step["value"] for step in call.json}
        require(fields.keys() <= set(known), f"wrong fields: {sorted(fields)}")
        require(len(fields.get("Title", "")) <= 255, "the title is too long")
        # The service rewrites the HTML that it is given.
        fields["Description"] = re.sub("(?s)<!--.*?-->", "", fields["Description"]).replace("</p>", " </p>")
        return fields

    def _query(self, call, project):
        match = re.fullmatch(_QUERY, self._forge.fields(call, {"query": str}, {})["query"])
        self._forge.require(match, "unknown query")
        wanted = (match[1].replace("''", "'"), "bot")
        found = [n for n, issue in self._issues(project).items() if (issue.title, issue.author) == wanted]
        return Reply(200, {"workItems": [{"id": number} for number in sorted(found, reverse=True)]})

    def _create(self, call, project):
        new = self._changes(call, "Title", "Description")
        repository = self._forge.find(lambda r: r.owner == project and new["Title"].startswith(f"{r.name}: "))
        return self._shown(project, repository.open_issue(new["Title"], new["Description"], author="bot"))

    def _get(self, call, project, number):
        self._forge.parameters(call, "api-version", "fields")
        if int(number) in WORK_ITEMS:
            return Reply(200, {"id": int(number), "fields": {"System.TeamProject": WORK_ITEMS[int(number)]}})
        if int(number) not in self._issues(project):
            raise Refusal(404, {"message": f"TF401232: Work item {number} does not exist."})
        return self._shown(project, self._issues(project)[int(number)])

    def _update(self, call, project, number):
        changes = self._changes(call, "Description", "State")
        issue = self._issues(project)[int(number)]
        issue.body = changes["Description"]
        issue.state = {None: issue.state, "To Do": "open", "Done": "closed"}[changes.get("State")]
        return self._shown(project, issue)

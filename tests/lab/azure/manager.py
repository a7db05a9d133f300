"""A fake Azure Resource Manager: it stores what it is sent and echoes it, unless a service says more."""

import copy
import importlib
import threading
from pathlib import Path

from tests.lab.azure import identity
from tests.lab.azure.service import NOT_FOUND, Reply, Request
from tests.lab.azure.store import Store, merge, type_of

_OPERATION = f"/subscriptions/{identity.SUBSCRIPTION}/providers/Microsoft.Lab/operations/done"


def _load_services():
    files = sorted(Path(__file__).with_name("services").glob("*.py"))
    return [importlib.import_module(f"tests.lab.azure.services.{file.stem}").service for file in files]


class ResourceManager:
    def __init__(self, url):
        self.url = url
        self.store = Store()
        # Every (method, path, status), for tests and for the message of a scenario that fails.
        self.log = []
        services = [identity.service_at(url), *_load_services()]
        self._routes = [route for service in services for route in service.routes]
        self._write_hooks = [hook for service in services for hook in service.write_hooks]
        self._lock = threading.Lock()

    def answer(self, method, path, query, body):
        request = Request(method, path, query, body, self.store)
        with self._lock:
            reply = self._routed(request) or self._generic(request)
            self.log.append((method, path, reply.status))
            return copy.deepcopy(reply)

    def _routed(self, request):
        for methods, pattern, function in self._routes:
            if request.method in methods and (match := pattern.search(request.path)):
                result = function(request, *match.groups())
                if result is not None:
                    return self._completed(result) if isinstance(result, Reply) else Reply(200, result)
        return None

    def _generic(self, request):
        if request.path == _OPERATION:
            return Reply(200, {"status": "Succeeded"}, {"Retry-After": "0"})
        match request.method:
            case "GET" | "HEAD":
                return self._read(request.path)
            case "PUT" | "PATCH":
                return self._write(request)
            case "DELETE":
                self.store.delete(request.path)
                return self._completed(Reply(200))
        return self._completed(Reply(200, {}))

    def _read(self, path):
        if (body := self.store.get(path)) is not None:
            return Reply(200, body)
        is_collection = path.count("/") % 2 == 1
        return Reply(200, {"value": self.store.members(path)}) if is_collection else NOT_FOUND

    def _write(self, request):
        previous = self.store.get(request.path)
        start = copy.deepcopy(previous) if previous and request.method == "PATCH" else {}
        body = self.store.put(request.path, merge(start, request.body or {}))
        status = 200
        for resource_type, hook in self._write_hooks:
            if resource_type == type_of(request.path).lower():
                status = hook(body, previous, self.store) or status
        return self._completed(Reply(status, body))

    def _completed(self, reply):
        """Without these headers the newer SDK sleeps for ten seconds after each write."""
        headers = {"Azure-AsyncOperation": f"{self.url}{_OPERATION}?api-version=1", "Retry-After": "0"}
        return Reply(reply.status, reply.body, headers | reply.headers)

"""The resources that the fake holds, by id."""

import copy


def merge(target, patch):
    """Apply a JSON merge patch: objects are merged, None removes a key, anything else replaces."""
    for key, value in patch.items():
        if value is None:
            target.pop(key, None)
        elif isinstance(value, dict):
            if not isinstance(target.get(key), dict):
                target[key] = {}
            merge(target[key], value)
        else:
            target[key] = copy.deepcopy(value)
    return target


def fill(target, defaults):
    """Set what `target` lacks, at any depth, as Azure does with its defaults."""
    for key, value in defaults.items():
        if target.get(key) is None:
            target[key] = copy.deepcopy(value)
        elif isinstance(value, dict) and isinstance(target[key], dict):
            fill(target[key], value)
    return target


def type_of(resource_id):
    """Such as Microsoft.Network/virtualNetworks/subnets. For a collection, the type of its members."""
    _, found, tail = resource_id.rpartition("/providers/")
    if not found:
        return "Microsoft.Resources/" + resource_id.strip("/").split("/")[::2][-1]
    namespace, *steps = tail.split("/")
    return "/".join([namespace, *steps[::2]])


def parent_of(resource_id):
    return resource_id.rsplit("/", 2)[0]


def group_of(resource_id):
    return "/".join(resource_id.split("/")[:5])


class Store:
    """Ids are compared without case. Bodies are handed out as they are held, so changes stick."""

    def __init__(self):
        self._bodies = {}

    def get(self, resource_id):
        return self._bodies.get(resource_id.lower())

    def put(self, resource_id, body):
        body.update(id=resource_id, name=resource_id.rpartition("/")[2], type=type_of(resource_id))
        body.setdefault("properties", {})["provisioningState"] = "Succeeded"
        self._bodies[resource_id.lower()] = body
        return body

    def delete(self, resource_id):
        for body in [self.get(resource_id), *self.under(resource_id)]:
            if body is not None:
                del self._bodies[body["id"].lower()]

    def under(self, path):
        prefix = path.lower() + "/"
        return [body for key, body in self._bodies.items() if key.startswith(prefix)]

    def snapshot(self, path=""):
        return path, copy.deepcopy(self.under(path))

    def restore(self, snapshot):
        path, bodies = snapshot
        for body in self.under(path):
            del self._bodies[body["id"].lower()]
        self._bodies |= {body["id"].lower(): body for body in bodies}

    def members(self, collection):
        return [body for body in self.under(collection) if "/" not in body["id"][len(collection) + 1 :]]

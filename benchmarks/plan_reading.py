"""Times `read_plan` beside `json.load` on a generated JSON plan, each in a process of its own.

python benchmarks/plan_reading.py [--megabytes 100] [--repeats 3]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

TARGET = 3.0
MEASURE = """
import json, sys, time, tracemalloc
from pathlib import Path
from codemod.plan import read_plan

def json_load(path):
    with path.open(encoding="utf-8") as file:
        return json.load(file)

reader, path, measure = globals()[sys.argv[1]], Path(sys.argv[2]), sys.argv[3]
if measure == "memory":
    tracemalloc.start()
start = time.process_time()
result = reader(path)
print(tracemalloc.get_traced_memory()[1] / 1e6 if measure == "memory" else time.process_time() - start)
"""


def cluster(number: int, version: str) -> dict[str, object]:
    """An object of the size and shape of a Kubernetes cluster, with strings of its own."""
    name = f"cluster-{number}"
    group = f"/subscriptions/{uuid.UUID(int=number % 7)}/resourceGroups/{name}/providers"
    unset = [None, "", False, [], 0, True]
    pool = {"name": "system", "vm_size": "Standard_D4s_v5", "zones": ["1", "2"], "node_count": 3}
    pool |= {"vnet_subnet_id": f"{group}/Microsoft.Network/virtualNetworks/main/subnets/nodes"}
    pool |= {f"pool_setting_{index}": unset[index % 6] for index in range(28)}
    return {
        "id": f"{group}/Microsoft.ContainerService/managedClusters/{name}",
        "name": name,
        "fqdn": f"{name}.hcp.westeurope.azmk8s.io",
        "location": "westeurope",
        "kubernetes_version": version,
        "kube_config_raw": f"apiVersion: v1\nclusters:\n- name: {name}\n",
        "default_node_pool": [pool | {"orchestrator_version": version}],
        "identity": [{"type": "SystemAssigned", "principal_id": str(uuid.UUID(int=number))}],
        "tags": {"environment": "production", "owner": f"team-{number % 50}"},
    } | {f"cluster_setting_{index}": unset[index % 6] for index in range(60)}


def resource(number: int, changes: bool) -> tuple[dict[str, object], ...]:
    """A resource's entries in `resource_changes`, `prior_state` and `planned_values`."""
    before, after = cluster(number, "1.29.4"), cluster(number, "1.29.2" if changes else "1.29.4")
    mask = {"kube_config_raw": True, "default_node_pool": [{"zones": [False, False]}], "identity": [{}]}
    head = {"address": f"azurerm_kubernetes_cluster.main[{number}]", "mode": "managed", "index": number}
    change = {"actions": ["update" if changes else "no-op"], "before": before, "after": after}
    change |= {"after_unknown": {}, "before_sensitive": mask, "after_sensitive": mask}
    return head | {"change": change}, *(
        head | {"values": v, "sensitive_values": mask} for v in (before, after)
    )


def write_plan(path: Path, megabytes: float, changing_share: float) -> int:
    count = max(1, round(megabytes * 1e6 / len(json.dumps(resource(1000, True), separators=(",", ":")))))
    entries = [resource(number, number < count * changing_share) for number in range(count)]
    changes, prior, planned = zip(*entries, strict=True)
    plan = {
        "format_version": "1.2",
        "planned_values": {"root_module": {"resources": planned}},
        "resource_changes": changes,
        "prior_state": {"values": {"root_module": {"resources": prior}}},
    }
    path.write_text(json.dumps(plan, separators=(",", ":")), encoding="utf-8")
    return count


def measure(reader: str, path: Path, what: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", MEASURE, reader, str(path), what]))


def report(path: Path, what: str, unit: str, repeats: int) -> bool:
    rounds = [[measure(reader, path, what) for reader in ("json_load", "read_plan")] for _ in range(repeats)]
    theirs, ours = map(min, zip(*rounds, strict=True))
    print(
        f"  {what:9} json.load {theirs:7.2f} {unit:2}  read_plan {ours:7.2f} {unit:2}  {ours / theirs:.2f}x"
    )
    return ours <= TARGET * theirs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    met = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "plan.json")
        for share in (0.05, 1.0):
            count = write_plan(path, options.megabytes, share)
            print(f"{path.stat().st_size / 1e6:.0f} MB, {count} resources, {share:.0%} of them changing")
            met += [report(path, "CPU time", "s", options.repeats), report(path, "memory", "MB", 1)]
    print(f"Target of at most {TARGET:.0f}x: {'met' if all(met) else 'missed'}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""The rules of the layout, read from the source without importing it."""

import ast
from collections import defaultdict
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "tutorgraph"
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in sorted(PACKAGE.rglob("*.py"))
}
# A module imports from its own layer and those below it. Whatever is not named here is in layer 2.
LAYERS = {"__init__": 5, "__main__": 5, "cli": 5, "app": 5, "graphs": 4, "nodes": 3, "state": 1, "text": 0, "errors": 0}


def layer(module):
    return LAYERS.get(module.partition(".")[0], 2)


def imports(module):
    """The package's own modules that it imports, with the name taken from each."""
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            paths = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            paths = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (path.removeprefix("tutorgraph.") for path in paths if path.startswith("tutorgraph."))


def test_imports_run_one_way():
    upward = [(module, name) for module in MODULES for name in imports(module) if layer(name) > layer(module)]
    assert upward == []


def test_every_file_in_nodes_holds_a_node():
    graphs = [module for module in MODULES if module.startswith("graphs.")]
    with_nodes = set()
    for graph in graphs:
        calls = [node for node in ast.walk(MODULES[graph]) if isinstance(node, ast.Call)]
        wired = [call for call in calls if ast.unparse(call.func) in ("wiring.add", "wiring.add_last")]
        functions = {ast.unparse(keyword.value) for call in wired for keyword in call.keywords}
        with_nodes |= {name.rpartition(".")[0] for name in imports(graph) if name.rpartition(".")[2] in functions}
    files = {module for module in MODULES if module.startswith("nodes.") and not module.endswith("__init__")}
    assert sorted(files - with_nodes) == []


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, tree in MODULES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}

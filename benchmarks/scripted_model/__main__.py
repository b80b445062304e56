import argparse

from benchmarks.scripted_model.server import ScriptedModel

parser = argparse.ArgumentParser(description="Serve the scripted model on loopback.")
parser.add_argument("--port", type=int, default=8001)
model = ScriptedModel(parser.parse_args().port, remember=False)
print(f"scripted model at {model.url}", flush=True)
model.serve_forever()

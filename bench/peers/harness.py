"""What every Python peer shares: the case's table and settings, and the timing rule."""
import importlib
import json
import resource
import sys
import time

folder = sys.argv[1]
settings = json.loads(sys.argv[2])


def need(name):
    """Imports a package, or tells the benchmark that it is not installed."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        sys.exit(3)


def load():
    """The table as a data frame, with text as pandas categories."""
    numpy, pandas = need("numpy"), need("pandas")
    with open(f"{folder}/table.json") as file:
        columns = json.load(file)["columns"]

    def read(index, column):
        path = f"{folder}/{index}.bin"
        if column["type"] == "category":
            return pandas.Categorical.from_codes(numpy.fromfile(path, "int32"), column["levels"])
        return numpy.fromfile(path, "float64")

    return pandas.DataFrame({column["name"]: read(index, column) for index, column in enumerate(columns)})


def measure(package, run, score=None):
    """Repeats run() for two seconds or 30 times, and prints the measurement."""
    seconds, peak = [], 0
    while sum(seconds) < 2 and len(seconds) < 30:
        start = time.perf_counter()
        result = run()
        seconds.append(time.perf_counter() - start)
        peak = peak or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps({
        "seconds": seconds,
        "score": float(score(result)) if score else None,
        "peakBytes": peak,
        "version": getattr(need(package), "__version__", ""),
    }))

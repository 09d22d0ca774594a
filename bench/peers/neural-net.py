import warnings

from harness import need, settings
from held_out import is_regression, measure_held_out

warnings.simplefilter("ignore")
networks = need("sklearn.neural_network")
batch = settings.get("batchSize", settings["rows"])
# Its alpha is per batch, and weighs half the squared weights against half the squared error or the whole log loss.
alpha = settings["decay"] * (1 if is_regression else 2) * batch / settings["rows"]
measure_held_out((networks.MLPRegressor if is_regression else networks.MLPClassifier)(
    hidden_layer_sizes=settings["hidden"], activation=settings["activation"],
    solver=settings["solver"], alpha=alpha, batch_size=batch,
    learning_rate_init=settings.get("learningRate", 0.001), max_iter=settings["iterations"], random_state=1))

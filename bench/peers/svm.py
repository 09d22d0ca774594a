from harness import need, settings
from held_out import is_regression, measure_held_out

svm = need("sklearn.svm")
kernel = {"radial": "rbf", "polynomial": "poly", "linear": "linear"}[settings["kernel"]]
measure_held_out((svm.SVR if is_regression else svm.SVC)(kernel=kernel, C=settings["cost"], gamma="auto"))

"""A ten-fold cross-validated lasso on standardised columns, over the same lambdas as Foldwise's."""
from harness import load, measure, need, settings

numpy = need("numpy")
LassoCV = need("sklearn.linear_model").LassoCV
frame = load()
x, y = frame.drop(columns="y").to_numpy(), frame["y"].to_numpy()
folds = need("sklearn.model_selection").PredefinedSplit(numpy.arange(len(y)) % 10)
count = settings["lambdas"]
last_share = (0.01 if len(y) < x.shape[1] else 1e-4) ** ((count - 1) / 99)


def run():
    scaled = (x - x.mean(axis=0)) / x.std(axis=0)
    return LassoCV(alphas=count, eps=last_share, cv=folds, n_jobs=settings["jobs"]).fit(scaled, y)


measure("sklearn", run, lambda model: model.mse_path_.mean(axis=1).min())

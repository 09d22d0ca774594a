"""Unpenalised fits at scikit-learn's default tolerances, which compute no standard errors."""
from harness import load, measure, need, settings

numpy, linear_model, metrics = need("numpy"), need("sklearn.linear_model"), need("sklearn.metrics")
frame = load()
name = settings["model"]
is_linear = name in ("least-squares", "cholesky")
y = frame.pop("y")
y = y.to_numpy() if is_linear else y.cat.codes.to_numpy()

if any(frame.dtypes == "category"):
    # Encoding is part of the job, and the encoder picks a sparse matrix where that pays.
    compose = need("sklearn.compose")
    encoder = compose.make_column_transformer(
        (need("sklearn.preprocessing").OneHotEncoder(drop="first"), compose.make_column_selector(dtype_include="category")),
        remainder="passthrough",
    )
    x, steps = frame, [encoder]
else:
    x, steps = numpy.ascontiguousarray(frame.to_numpy()), []

if name == "least-squares":
    model = linear_model.LinearRegression()
elif name == "cholesky":
    model = linear_model.Ridge(alpha=0)
else:
    model = linear_model.LogisticRegression(C=numpy.inf, solver=name, max_iter=1000)
pipeline = need("sklearn.pipeline").make_pipeline(*steps, model)


def mean_deviance(fitted):
    if is_linear:
        return metrics.mean_squared_error(y, fitted.predict(x))
    return 2 * metrics.log_loss(y, fitted.predict_proba(x))


measure("sklearn", lambda: pipeline.fit(x, y), mean_deviance)

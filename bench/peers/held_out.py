"""Times a scikit-learn model on the first rows of the table, standardised, and scores it on the rest."""
from harness import load, measure, need, settings

frame = load()
is_regression = frame["y"].dtype.kind == "f"


def measure_held_out(model):
    x = frame.drop(columns="y").to_numpy()
    y = (frame["y"] if is_regression else frame["y"].cat.codes).to_numpy()
    rows = settings["rows"]
    scaler = need("sklearn.preprocessing").StandardScaler
    whole = need("sklearn.pipeline").make_pipeline(scaler(), model)
    if is_regression:
        whole = need("sklearn.compose").TransformedTargetRegressor(whole, transformer=scaler())

    def score(fitted):
        predicted = fitted.predict(x[rows:])
        return ((predicted - y[rows:]) ** 2).mean() ** 0.5 if is_regression else (predicted == y[rows:]).mean()

    measure("sklearn", lambda: whole.fit(x[:rows], y[:rows]), score)

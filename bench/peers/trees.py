from harness import load, measure, need, settings

frame = load()
is_regression = frame["y"].dtype == "float64"
x = frame.drop(columns="y").to_numpy()
y = frame["y"].to_numpy() if is_regression else frame["y"].cat.codes.to_numpy()
kind = "Regressor" if is_regression else "Classifier"
package = settings["package"]

if settings["job"] == "tree":
    model = getattr(need("sklearn.tree"), f"DecisionTree{kind}")(min_samples_split=20, min_samples_leaf=7)
    measure(package, lambda: model.fit(x, y), lambda fitted: fitted.get_n_leaves())
else:
    # One bin for each row makes oneDAL's splits exact.
    exact = {"max_bins": len(y), "min_bin_size": 1} if package == "sklearnex" else {}
    model = getattr(need(f"{package}.ensemble"), f"RandomForest{kind}")(
        settings["trees"], max_features=settings["mtry"], min_samples_split=6 if is_regression else 2,
        n_jobs=2, random_state=1, **exact)
    if settings["job"] == "predict":
        model.fit(x, y)
        measure(package, lambda: model.predict(x))
    else:
        measure(package, lambda: model.fit(x, y))

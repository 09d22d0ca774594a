"""LightGBM or XGBoost, grown leaf by leaf on 255 bins. The last fifth of the rows is for scoring only."""
from harness import load, measure, need, settings

numpy, package = need("numpy"), need(settings["package"])
frame = load()
x, y = frame.drop(columns="y"), frame["y"]
if not any(kind == "category" for kind in x.dtypes):
    x = numpy.ascontiguousarray(x)
classes = len(y.cat.categories) if y.dtype == "category" else 0
y = (y.cat.codes if classes else y).to_numpy()
cut = 4 * len(y) // 5
absolute = settings.get("loss") == "absolute"
common = {"nthread": 2, "learning_rate": settings["learningRate"], "max_leaves": settings["leaves"],
          "reg_lambda": settings["l2"], "max_bin": 255, **({"num_class": classes} if classes > 2 else {})}


def fit_lightgbm():
    objective = {0: "l1" if absolute else "l2", 2: "binary"}.get(classes, "multiclass")
    options = {**common, "objective": objective, "min_data_in_leaf": settings["minLeaf"], "verbose": -1}
    model = package.train(options, package.Dataset(x[:cut], y[:cut]), settings["trees"])
    return lambda rows: model.predict(rows, num_threads=1 if len(rows) == 1 else 2)


def fit_xgboost():
    regression = "reg:absoluteerror" if absolute else "reg:squarederror"
    objective = {0: regression, 2: "binary:logistic"}.get(classes, "multi:softprob")
    options = {**common, "objective": objective, "grow_policy": "lossguide", "max_depth": 0,
               "min_child_weight": 1 if classes else settings["minLeaf"]}
    data = package.QuantileDMatrix(x[:cut], y[:cut], max_bin=255, nthread=2, enable_categorical=True)
    return package.train(options, data, settings["trees"]).inplace_predict


def score(predict):
    predicted, actual = predict(x[cut:]), y[cut:]
    if classes == 0:
        return numpy.sqrt(numpy.mean((predicted - actual) ** 2))
    shares = numpy.column_stack([1 - predicted, predicted]) if classes == 2 else predicted
    return -numpy.mean(numpy.log(shares[numpy.arange(len(actual)), actual]))


fit = fit_lightgbm if settings["package"] == "lightgbm" else fit_xgboost
if settings["job"] == "fit":
    measure(settings["package"], fit, score)
else:
    predict = fit()
    batches = [x] if settings["job"] == "predict" else [x[row:row + 1] for row in range(1000)]
    measure(settings["package"], lambda: [predict(batch) for batch in batches])

"""Nearest neighbours on standardised columns: choosing k by ten folds, or predicting the last rows from the first."""
from harness import load, measure, need, settings

numpy = need("numpy")
Classifier = need("sklearn.neighbors").KNeighborsClassifier
selection = need("sklearn.model_selection")
frame = load()
x, y = frame.drop(columns="y").to_numpy(), frame["y"].cat.codes.to_numpy()


def learner(**options):
    scaler = need("sklearn.preprocessing").StandardScaler()
    return need("sklearn.pipeline").Pipeline([("scale", scaler), ("knn", Classifier(algorithm=settings["algorithm"], **options))])


if "grid" in settings:
    folds = selection.PredefinedSplit(numpy.arange(len(y)) % 10)
    search = selection.GridSearchCV(learner(), {"knn__n_neighbors": settings["grid"]}, cv=folds, n_jobs=2)
    measure("sklearn", lambda: search.fit(x, y), lambda fitted: fitted.best_score_)
else:
    first = settings["trainingRows"]
    model = learner(n_neighbors=5, n_jobs=2).fit(x[:first], y[:first])
    measure("sklearn", lambda: model.predict(x[first:]), lambda predicted: (predicted == y[first:]).mean())

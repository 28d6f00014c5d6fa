"""Wrong answers to the mae, mse, rmse and r2 exercises, as beginners might write them.

These are model-written and model-labelled samples, written with no look at the checks.
They are not the work of real students. Each cell has one fault; `np` and `pd` are taken
as already imported. Where something is missing, "faulty" is the code that lacks it.
"""

CASES = [
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return np.mean(y_true - y_pred)
""",
        "faulty": "y_true - y_pred",
        "cause": "no absolute value",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    errores = y_true - y_pred
    error_medio = errores.mean()
    return abs(error_medio)
""",
        "faulty": "abs(error_medio)",
        "cause": "absolute value taken after the mean",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    errors = (y_true - y_pred).abs()
    return errors.sum()
""",
        "faulty": "errors.sum()",
        "cause": "sum instead of mean",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return np.mean(np.abs(y_true) - np.abs(y_pred))
""",
        "faulty": "np.abs(y_true) - np.abs(y_pred)",
        "cause": "absolute value of each series, not of the difference",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    total = 0
    for i in range(len(y_true)):
        total = abs(y_true.iloc[i] - y_pred.iloc[i])
    return total / len(y_true)
""",
        "faulty": "total = abs(y_true.iloc[i] - y_pred.iloc[i])",
        "cause": "total overwritten instead of added to",
    },
    {
        "metric": "mae",
        "code": """\
def mae(reales, predichos):
    n = len(reales)
    suma = 0
    for i in range(1, n):
        suma = suma + abs(reales.iloc[i] - predichos.iloc[i])
    return suma / n
""",
        "faulty": "range(1, n)",
        "cause": "loop skips the first row",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    total = 0
    for actual, predicted in zip(y_true, y_pred):
        total += abs(actual - predicted)
        return total / len(y_true)
""",
        "faulty": "return total / len(y_true)",
        "cause": "return indented inside the loop",
    },
    {
        "metric": "mae",
        "code": """\
import statistics

def mae(y_true, y_pred):
    distances = [abs(a - b) for a, b in zip(y_true, y_pred)]
    return statistics.median(distances)
""",
        "faulty": "statistics.median(distances)",
        "cause": "median instead of mean",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    df = pd.DataFrame({"real": y_true, "pred": y_pred})
    df["error"] = df["real"] - df["pred"]
    df["error_abs"] = df["error"].abs()
    return df["error"].mean()
""",
        "faulty": 'df["error"].mean()',
        "cause": "averages the signed error column",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y, y_hat):
    return np.absolute(y + y_hat).mean()
""",
        "faulty": "y + y_hat",
        "cause": "adds instead of subtracting",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    # mean absolute error
    n = len(y_true)
    return sum((y_true - y_pred) ** 2) / n
""",
        "faulty": "(y_true - y_pred) ** 2",
        "cause": "squares the errors, copied from MSE",
    },
    {
        "metric": "mae",
        "code": """\
def mae(actual, forecast):
    actual, forecast = np.array(actual), np.array(forecast)
    return np.mean(np.abs((actual - forecast) / actual))
""",
        "faulty": "(actual - forecast) / actual",
        "cause": "divides by the true values, as in MAPE",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    suma = 0
    for real, prediccio in zip(y_true, y_pred):
        diferencia = real - prediccio
        if diferencia < 0:
            diferencia = -diferencia
            suma -= diferencia
        else:
            suma += diferencia
    return suma / len(y_true)
""",
        "faulty": "suma -= diferencia",
        "cause": "sign of negative errors flipped twice",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    i = 0
    acumulado = 0
    while i < len(y_true) - 1:
        acumulado += abs(y_true.iloc[i] - y_pred.iloc[i])
        i += 1
    return acumulado / len(y_true)
""",
        "faulty": "i < len(y_true) - 1",
        "cause": "loop stops before the last row",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    diferencias = abs(y_true - y_pred)
    resultado = diferencias.sum() / len(diferencias)
    return round(resultado, 2)
""",
        "faulty": "round(resultado, 2)",
        "cause": "result rounded",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return (y_true - y_true.mean()).abs().mean()
""",
        "faulty": "y_true.mean()",
        "cause": "compares with the mean instead of the predictions",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    number_of_values = len(y_true) + len(y_pred)
    total_error = np.sum(np.abs(y_true - y_pred))
    return total_error / number_of_values
""",
        "faulty": "len(y_true) + len(y_pred)",
        "cause": "counts both series in n",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return np.mean([abs(t - p) for t in y_true for p in y_pred])
""",
        "faulty": "for t in y_true for p in y_pred",
        "cause": "every value paired with every prediction",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    errors = y_pred - y_true
    errors.abs()
    return errors.mean()
""",
        "faulty": "errors.abs()",
        "cause": "result of abs is not kept",
    },
    {
        "metric": "mae",
        "code": """\
def distancia(a, b):
    return abs(a) - b

def mae(y_true, y_pred):
    distancies = list(map(distancia, y_true, y_pred))
    return sum(distancies) / len(distancies)
""",
        "faulty": "abs(a) - b",
        "cause": "bracket of abs closed too early",
    },
    {
        "metric": "mae",
        "code": """\
import math

def mae(targets, predictions):
    total = 0.0
    count = 0
    for t, p in zip(targets, predictions):
        total += math.fabs(t - p)
        count += 1
    return total // count
""",
        "faulty": "total // count",
        "cause": "floor division",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_real, y_predicha):
    for i in range(len(y_real)):
        errores = []
        errores.append(abs(y_real.values[i] - y_predicha.values[i]))
    return np.mean(errores)
""",
        "faulty": "errores = []",
        "cause": "list emptied on every turn of the loop",
    },
    {
        "metric": "mae",
        "code": """\
import math

def mae(y_true, y_pred):
    return sum(math.abs(a - b) for a, b in zip(y_true, y_pred)) / len(y_true)
""",
        "faulty": "math.abs",
        "cause": "math has no abs",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    absolute_errors = np.abs(y_true - y_pred)
    return absolute_errors.mean
""",
        "faulty": "absolute_errors.mean",
        "cause": "method not called",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    s = 0
    for i in len(y_true):
        s += abs(y_true.iloc[i] - y_pred.iloc[i])
    return s / len(y_true)
""",
        "faulty": "for i in len(y_true)",
        "cause": "range missing in the loop",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return np.mean(y_true - y_pred ** 2)
""",
        "faulty": "y_true - y_pred ** 2",
        "cause": "brackets missing, only the prediction is squared",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return np.mean(y_true - y_pred) ** 2
""",
        "faulty": "np.mean(y_true - y_pred) ** 2",
        "cause": "squares after the mean",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    error = y_true - y_pred
    cuadrados = error * 2
    return cuadrados.mean()
""",
        "faulty": "error * 2",
        "cause": "times two instead of squared",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    quadrats = [real ** 2 - pred ** 2 for real, pred in zip(y_true, y_pred)]
    return sum(quadrats) / len(quadrats)
""",
        "faulty": "real ** 2 - pred ** 2",
        "cause": "difference of squares",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y, h):
    m = len(y)
    cost = np.sum(np.square(h - y)) / (2 * m)
    return cost
""",
        "faulty": "2 * m",
        "cause": "halved, as in the gradient descent cost",
    },
    {
        "metric": "mse",
        "code": """\
def mse(observed, predicted):
    n = observed.size
    residuals = observed - predicted
    sse = (residuals ** 2).sum()
    return sse / (n - 1)
""",
        "faulty": "n - 1",
        "cause": "divides by n minus one",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    suma = 0
    n = len(y_true)
    for i in range(n):
        suma += (y_true.iloc[i] - y_pred.iloc[i]) ** 2
    return suma
""",
        "faulty": "return suma",
        "cause": "never divides by n",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    squared = np.power(y_true - y_pred, 2)
    return np.sqrt(squared.mean())
""",
        "faulty": "np.sqrt(squared.mean())",
        "cause": "takes the root, copied from RMSE",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    tabla = pd.DataFrame()
    tabla["real"] = y_true
    tabla["prediccion"] = y_pred
    tabla["dif"] = tabla["real"] - tabla["prediccion"]
    tabla["dif2"] = tabla["dif"].abs()
    return tabla["dif2"].mean()
""",
        "faulty": 'tabla["dif"].abs()',
        "cause": "absolute value instead of square, copied from MAE",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    total = 0
    for t, p in zip(y_true, y_pred):
        difference = t - p
        squared = difference * difference
    total += squared
    return total / len(y_true)
""",
        "faulty": "total += squared",
        "cause": "accumulation left outside the loop",
    },
    {
        "metric": "mse",
        "code": """\
def mse(valors, prediccions):
    n = len(valors)
    suma = 0
    i = 0
    while i < n:
        suma = suma + (valors.iloc[i] - prediccions.iloc[i]) ** 2
        i = i + 1
        suma = suma / n
    return suma
""",
        "faulty": "suma = suma / n",
        "cause": "division indented inside the loop",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return float(np.var(y_true - y_pred))
""",
        "faulty": "np.var(y_true - y_pred)",
        "cause": "variance of the errors ignores their mean",
    },
    {
        "metric": "mse",
        "code": """\
import math

def mse(y_true, y_pred):
    terms = []
    for a, b in zip(y_true, y_pred):
        terms.append(math.pow(2, a - b))
    return sum(terms) / len(terms)
""",
        "faulty": "math.pow(2, a - b)",
        "cause": "base and exponent swapped",
    },
    {
        "metric": "mse",
        "code": """\
def mse(actual, pred):
    diff = np.subtract(actual, pred)
    diff_squared = np.square(diff)
    result = np.mean(diff)
    return result
""",
        "faulty": "np.mean(diff)",
        "cause": "averages the differences, not their squares",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    total = 1
    for error in y_true - y_pred:
        total += error ** 2
    return total / len(y_true)
""",
        "faulty": "total = 1",
        "cause": "total starts at one",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    suma = 0
    for i, valor in enumerate(y_true):
        suma += (valor - y_pred.iloc[i]) ** 2
    return suma / i
""",
        "faulty": "suma / i",
        "cause": "divides by the last loop index",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    errors = np.array(y_true) - np.array(y_true)
    return (errors ** 2).mean()
""",
        "faulty": "np.array(y_true) - np.array(y_true)",
        "cause": "true values subtracted from themselves",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    y = y_true.values
    predictions = y_pred.values.reshape(-1, 1)
    return np.mean((y - predictions) ** 2)
""",
        "faulty": "y_pred.values.reshape(-1, 1)",
        "cause": "column shape broadcasts to all pairs",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    n = y_true.shape[0]
    return 1 / (n * np.sum((y_true - y_pred) ** 2))
""",
        "faulty": "1 / (n * np.sum((y_true - y_pred) ** 2))",
        "cause": "brackets put the sum in the denominator",
    },
    {
        "metric": "mse",
        "code": """\
def cuadrado(x):
    return x ** x

def mse(y_true, y_pred):
    errores = (y_true - y_pred).abs()
    return errores.apply(cuadrado).mean()
""",
        "faulty": "x ** x",
        "cause": "raised to itself instead of squared",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return (y_true - y_pred) ** 2 / len(y_true)
""",
        "faulty": "(y_true - y_pred) ** 2 / len(y_true)",
        "cause": "no sum, returns a Series",
    },
    {
        "metric": "mse",
        "code": """\
from statistics import mean

def mse(y_true, y_pred):
    resultat = mean((r - p) ** 2 for r, p in zip(y_true, y_pred))
    print(resultat)
""",
        "faulty": "print(resultat)",
        "cause": "prints instead of returning",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return ((y_true - y_pred) ^ 2).mean()
""",
        "faulty": "(y_true - y_pred) ^ 2",
        "cause": "caret used as power",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    squares = []
    i = 0
    while i <= len(y_true):
        squares.append((y_true.iloc[i] - y_pred.iloc[i]) ** 2)
        i += 1
    return np.mean(squares)
""",
        "faulty": "i <= len(y_true)",
        "cause": "loop runs past the end",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    cuadrados = (y_true - y_pred) ** 2
    sum = sum(cuadrados)
    return sum / len(cuadrados)
""",
        "faulty": "sum = sum(cuadrados)",
        "cause": "variable hides the built-in sum",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.mean((y_true - y_pred) ** 2)
""",
        "faulty": "np.mean((y_true - y_pred) ** 2)",
        "cause": "no square root",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(targets, predictions):
    return np.sqrt((predictions - targets) ** 2).mean()
""",
        "faulty": "np.sqrt((predictions - targets) ** 2).mean()",
        "cause": "root taken before the mean",
    },
    {
        "metric": "rmse",
        "code": """\
import math

def rmse(y_true, y_pred):
    n = len(y_true)
    suma = 0
    for real, pred in zip(y_true, y_pred):
        suma += (real - pred) ** 2
    return math.sqrt(suma) / n
""",
        "faulty": "math.sqrt(suma) / n",
        "cause": "divides by n outside the root",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    squared = (y_true - y_pred) ** 2
    mean_squared = squared.mean()
    return mean_squared ** 1/2
""",
        "faulty": "mean_squared ** 1/2",
        "cause": "exponent without brackets halves the value",
    },
    {
        "metric": "rmse",
        "code": """\
def mse(y_true, y_pred):
    return ((y_true - y_pred) ** 2).mean()

def rmse(y_true, y_pred):
    return mse(y_true, y_pred) ** 2
""",
        "faulty": "mse(y_true, y_pred) ** 2",
        "cause": "squares the MSE instead of taking its root",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.linalg.norm(y_true - y_pred)
""",
        "faulty": "np.linalg.norm(y_true - y_pred)",
        "cause": "Euclidean distance, never averaged",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    errors = np.abs(y_true - y_pred)
    mitjana = np.mean(errors)
    arrel = np.sqrt(mitjana)
    return arrel
""",
        "faulty": "np.abs(y_true - y_pred)",
        "cause": "root of the MAE, errors not squared",
    },
    {
        "metric": "rmse",
        "code": """\
import statistics

def rmse(y_true, y_pred):
    residuos = [r - p for r, p in zip(y_true, y_pred)]
    return statistics.pstdev(residuos)
""",
        "faulty": "statistics.pstdev(residuos)",
        "cause": "standard deviation of the errors",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return ((y_true - y_pred).mean() ** 2) ** 0.5
""",
        "faulty": "(y_true - y_pred).mean() ** 2",
        "cause": "mean taken before squaring",
    },
    {
        "metric": "rmse",
        "code": """\
def error_cuadratico(a, b):
    return np.sqrt(np.mean((a - b) ** 2))

def rmse(y_true, y_pred):
    return np.sqrt(error_cuadratico(y_true, y_pred))
""",
        "faulty": "np.sqrt(error_cuadratico(y_true, y_pred))",
        "cause": "root taken twice",
    },
    {
        "metric": "rmse",
        "code": """\
from math import sqrt

def rmse(reales, estimados):
    diferencias = reales - estimados
    media = sum(diferencias ** 2) / len(reales)
    raiz = sqrt(media)
    return media
""",
        "faulty": "return media",
        "cause": "returns the step before the root",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    total = 0
    for t, p in zip(y_true, y_pred):
        total =+ (t - p) ** 2
    return (total / len(y_true)) ** 0.5
""",
        "faulty": "total =+ (t - p) ** 2",
        "cause": "=+ typed for +=",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    df = pd.DataFrame({"y": y_true, "y_hat": y_pred})
    df["sq"] = (df["y"] - df["y_hat"]) ** 2
    return np.sqrt(df["sq"].sum() / df.size)
""",
        "faulty": "df.size",
        "cause": "counts cells instead of rows",
    },
    {
        "metric": "rmse",
        "code": """\
import math

def rmse(y_true, y_pred):
    quadrats = [(y_true.iloc[i] - y_pred.iloc[0]) ** 2 for i in range(len(y_true))]
    return math.sqrt(sum(quadrats) / len(quadrats))
""",
        "faulty": "y_pred.iloc[0]",
        "cause": "always uses the first prediction",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    suma = 0
    contador = 1
    for e in y_true - y_pred:
        suma += e * e
        contador += 1
    return np.sqrt(suma / contador)
""",
        "faulty": "contador = 1",
        "cause": "counter starts at one",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    mse_value = y_true.sub(y_pred).pow(2).mean()
    return pow(mse_value, -2)
""",
        "faulty": "pow(mse_value, -2)",
        "cause": "power minus two taken for a root",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    diff = np.log1p(y_pred) - np.log1p(y_true)
    return np.sqrt(np.mean(np.square(diff)))
""",
        "faulty": "np.log1p(y_pred) - np.log1p(y_true)",
        "cause": "logarithms, copied from RMSLE",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y, y_fit):
    rss = np.dot(y - y_fit, y - y_fit)
    return np.sqrt(rss / (len(y) - 2))
""",
        "faulty": "len(y) - 2",
        "cause": "divides by n minus two, as in the residual standard error",
    },
    {
        "metric": "rmse",
        "code": """\
import math

def rmse(y_true, y_pred):
    real = list(y_true)
    pred = list(y_pred)
    i = 0
    total = 0
    while i < len(real):
        total += math.pow(real[i] - pred[i], 2)
        i += 2
    return math.sqrt(total / len(real))
""",
        "faulty": "i += 2",
        "cause": "loop steps over every other row",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    n = len(y_true)
    return sum(((r - p) / n) ** 2 for r, p in zip(y_true, y_pred)) ** 0.5
""",
        "faulty": "((r - p) / n) ** 2",
        "cause": "division by n inside the square",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(valors_reals, valors_predits):
    suma = 0
    for k in range(len(valors_reals)):
        error = valors_reals.iloc[k] - valors_predits.iloc[k]
        suma = (suma + error) ** 2
    return np.sqrt(suma / len(valors_reals))
""",
        "faulty": "(suma + error) ** 2",
        "cause": "squares the running total too",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    errors = y_true.to_numpy() - y_pred.to_numpy()
    squared_errors = np.sqrt(errors)
    return np.sqrt(squared_errors.mean())
""",
        "faulty": "np.sqrt(errors)",
        "cause": "sqrt typed for square",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    error_medio = ((y_true - y_pred) ** 2).mean()
    return math.sqrt(error_medio)
""",
        "faulty": "math.sqrt",
        "cause": "math not imported",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return (y_true - y_pred).pow(2).mean().sqrt()
""",
        "faulty": ".sqrt()",
        "cause": "a number has no sqrt method",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.sqrt(np.mean(np.square(y_true, y_pred)))
""",
        "faulty": "np.square(y_true, y_pred)",
        "cause": "comma instead of minus",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    ss_res = ((y_true - y_pred) ** 2).sum()
    ss_tot = ((y_true - y_true.mean()) ** 2).sum()
    return ss_res / ss_tot
""",
        "faulty": "return ss_res / ss_tot",
        "cause": "ratio not subtracted from one",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y, y_hat):
    sse = np.sum(np.square(y - y_hat))
    sst = np.sum(np.square(y - np.mean(y)))
    return 1 - sst / sse
""",
        "faulty": "sst / sse",
        "cause": "ratio upside down",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    media = y_true.mean()
    numerador = sum((y_true - y_pred) ** 2)
    denominador = sum((y_true - media) ** 2)
    return (1 - numerador) / denominador
""",
        "faulty": "(1 - numerador) / denominador",
        "cause": "brackets round the wrong part",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    return 1 - ((y_true - y_pred) ** 2).sum() / ((y_true - y_pred.mean()) ** 2).sum()
""",
        "faulty": "y_pred.mean()",
        "cause": "mean of the predictions in the total",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    r = np.corrcoef(y_true, y_pred)[0, 1]
    return r ** 2
""",
        "faulty": "np.corrcoef(y_true, y_pred)[0, 1]",
        "cause": "squared correlation instead of R2",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    mse = ((y_true - y_pred) ** 2).mean()
    return 1 - mse / y_true.var()
""",
        "faulty": "y_true.var()",
        "cause": "sample variance divides by n minus one",
    },
    {
        "metric": "r2",
        "code": """\
def r2(real, pred):
    residual = np.mean((real - pred) ** 2)
    total = np.sum((real - real.mean()) ** 2)
    return 1 - residual / total
""",
        "faulty": "np.mean((real - pred) ** 2)",
        "cause": "mean on top, sum underneath",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    mitjana = sum(y_true) / len(y_true)
    suma_residus = 0
    suma_total = 0
    for r, p in zip(y_true, y_pred):
        suma_residus += (r - p) ** 2
        suma_total += (p - mitjana) ** 2
    return 1 - suma_residus / suma_total
""",
        "faulty": "(p - mitjana) ** 2",
        "cause": "predictions used in the total sum",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y, yhat):
    ybar = np.sum(y) / len(y)
    ssreg = np.sum((yhat - ybar) ** 2)
    sstot = np.sum((y - ybar) ** 2)
    return ssreg / sstot
""",
        "faulty": "ssreg / sstot",
        "cause": "explained over total, only true for a least squares fit",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    return 1 - np.var(y_true - y_pred) / np.var(y_true)
""",
        "faulty": "np.var(y_true - y_pred)",
        "cause": "explained variance, ignores the bias",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    df = pd.DataFrame({"real": y_true, "pred": y_pred})
    df["res"] = (df["real"] - df["pred"]) ** 2
    df["tot"] = df["real"] - df["real"].mean()
    return 1 - df["res"].sum() / df["tot"].sum()
""",
        "faulty": 'df["real"] - df["real"].mean()',
        "cause": "deviations from the mean not squared",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    rss = np.sum(y_true - y_pred) ** 2
    tss = np.sum((y_true - np.mean(y_true)) ** 2)
    return 1 - (rss / tss)
""",
        "faulty": "np.sum(y_true - y_pred) ** 2",
        "cause": "residuals summed before squaring",
    },
    {
        "metric": "r2",
        "code": """\
def suma_cuadrados(a, b):
    return sum(abs(x - y) for x, y in zip(a, b))

def r2(y_true, y_pred):
    medias = [y_true.mean()] * len(y_true)
    return 1 - suma_cuadrados(y_true, y_pred) / suma_cuadrados(y_true, medias)
""",
        "faulty": "abs(x - y)",
        "cause": "absolute values instead of squares",
    },
    {
        "metric": "r2",
        "code": """\
import statistics

def r2(actual, predicted):
    average = statistics.mean(actual)
    top = sum([(a - p) ** 2 for a, p in zip(actual, predicted)])
    bottom = sum([(a - average) ** 2 for a in actual])
    score = 1 - top / bottom
    return score ** 2
""",
        "faulty": "score ** 2",
        "cause": "squares the result because of the name",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    errores = y_true - y_pred
    desviaciones = y_true - y_true.mean()
    resultado = 1 - (errores ** 2).sum() / (desviaciones ** 2).sum()
    # el R2 va de 0 a 1
    return max(0, resultado)
""",
        "faulty": "max(0, resultado)",
        "cause": "negative scores cut to zero",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_pred, y_true):
    u = ((y_true - y_pred) ** 2).sum()
    v = ((y_true - y_true.mean()) ** 2).sum()
    return 1 - u / v
""",
        "faulty": "y_pred, y_true",
        "cause": "parameters in the wrong order",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    y = np.asarray(y_true)
    f = np.asarray(y_pred)
    return 1 - np.sum((y - f) ** 2) / np.sum(y ** 2)
""",
        "faulty": "np.sum(y ** 2)",
        "cause": "mean not subtracted in the total",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    mean_y = y_true.mean()
    ss_res = 0
    ss_tot = 0
    i = 0
    while i < len(y_true):
        ss_res += (y_true.iloc[i] - y_pred.iloc[i]) ** 2
        ss_tot = (y_true.iloc[i] - mean_y) ** 2
        i += 1
    return 1 - ss_res / ss_tot
""",
        "faulty": "ss_tot = (y_true.iloc[i] - mean_y) ** 2",
        "cause": "total overwritten instead of added to",
    },
    {
        "metric": "r2",
        "code": """\
def mse(a, b):
    return np.mean((a - b) ** 2)

def r2(y_true, y_pred):
    error_model = mse(y_true, y_pred)
    error_base = mse(y_true, y_true.mean())
    return error_model / error_base - 1
""",
        "faulty": "error_model / error_base - 1",
        "cause": "subtraction the wrong way round",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    error = np.square(y_true - y_pred).mean()
    varianza = np.std(y_true)
    return 1 - error / varianza
""",
        "faulty": "np.std(y_true)",
        "cause": "standard deviation instead of variance",
    },
    {
        "metric": "r2",
        "code": """\
def r2(reales, predicciones):
    media = 0
    for valor in reales:
        media += valor
    scr = 0
    sct = 0
    for i in range(len(reales)):
        scr += (reales.iloc[i] - predicciones.iloc[i]) ** 2
        sct += (reales.iloc[i] - media) ** 2
    return 1 - scr / sct
""",
        "faulty": "media += valor",
        "cause": "sum never divided to make the mean",
    },
    {
        "metric": "r2",
        "code": """\
from statistics import pvariance

def r2(y_true, y_pred):
    n = len(y_true)
    variance = pvariance(y_true.tolist())
    sse = sum((t - p) ** 2 for t, p in zip(y_true, y_pred))
    return 1 - sse / n * variance
""",
        "faulty": "1 - sse / n * variance",
        "cause": "denominator without brackets",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    residus = y_true.sub(y_pred).pow(2).sum()
    total = y_true.sub(y_true.mean()).pow(2).sum()
    return (1 - residus / total) * 100
""",
        "faulty": "(1 - residus / total) * 100",
        "cause": "given as a percentage",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    promedio = y_true.mean
    ss_res = np.sum((y_true - y_pred) ** 2)
    ss_tot = np.sum((y_true - promedio) ** 2)
    return 1 - ss_res / ss_tot
""",
        "faulty": "y_true.mean",
        "cause": "mean not called",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    residual_sum = sum((y_true - y_pred) ** 2)
    total_sum = sum((y_true - y_test.mean()) ** 2)
    return 1 - residual_sum / total_sum
""",
        "faulty": "y_test",
        "cause": "name from the notebook instead of the parameter",
    },
    # A second set, of 150, written in the same way.
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return abs(y_true.mean() - y_pred.mean())
""",
        "faulty": "y_true.mean() - y_pred.mean()",
        "cause": "averages before differencing",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    errors = y_true - y_pred
    errors.abs()
    return errors.mean()
""",
        "faulty": "errors.abs()",
        "cause": "abs result discarded",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return (y_true.abs() - y_pred.abs()).mean()
""",
        "faulty": "y_true.abs() - y_pred.abs()",
        "cause": "abs on inputs",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return np.sum(np.abs(y_true - y_pred))
""",
        "faulty": "np.sum",
        "cause": "sum not mean",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return (y_true - y_pred).abs().median()
""",
        "faulty": ".median()",
        "cause": "median",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    total = 0
    for a, p in zip(y_true, y_pred):
        total = abs(a - p)
    return total / len(y_true)
""",
        "faulty": "total = abs(a - p)",
        "cause": "= for +=",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    total = 0
    for a, p in zip(y_true, y_pred):
        total += abs(a - p)
        return total / len(y_true)
""",
        "faulty": "return",
        "cause": "return in loop",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    total = 0
    for i in range(1, len(y_true)):
        total += abs(y_true.iloc[i] - y_pred.iloc[i])
    return total / len(y_true)
""",
        "faulty": "range(1,",
        "cause": "skips first",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    total = 0
    for i in range(len(y_true) + 1):
        total += abs(y_true.iloc[i] - y_pred.iloc[i])
    return total / len(y_true)
""",
        "faulty": "len + 1",
        "cause": "past the end",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return (y_true - y_pred).abs().mean
""",
        "faulty": ".mean",
        "cause": "not called",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    result = np.mean(np.abs(y_true - y_pred))
    print(result)
""",
        "faulty": "print",
        "cause": "print not return",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return np.abs(y_true + y_pred).mean()
""",
        "faulty": "y_true + y_pred",
        "cause": "plus",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return (y_true - y_pred.abs()).mean()
""",
        "faulty": "y_pred.abs()",
        "cause": "abs on one operand",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    df = pd.DataFrame({"actual": y_true, "pred": y_pred})
    df["err"] = df["actual"] - df["pred"]
    df["abs_err"] = df["err"].abs()
    return df["err"].mean()
""",
        "faulty": 'df["err"].mean()',
        "cause": "wrong column",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    df = pd.DataFrame({"actual": y_true, "pred": y_pred})
    df["err"] = (df["actual"] - df["pred"]).abs()
    return df["err"].sum() / df.size
""",
        "faulty": "df.size",
        "cause": "size counts cells",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    n = len(y_true) + len(y_pred)
    return abs(y_true - y_pred).sum() / n
""",
        "faulty": "len + len",
        "cause": "n doubled",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return sum(abs(a - p) for a in y_true for p in y_pred) / len(y_true)
""",
        "faulty": "nested for",
        "cause": "all pairs",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    errs = []
    for a, p in zip(y_true, y_pred):
        if a > p:
            errs.append(a - p)
        else:
            errs.append(a - p)
    return sum(errs) / len(errs)
""",
        "faulty": "second a - p",
        "cause": "else branch not flipped",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    total = 0
    for a, p in zip(y_true, y_pred):
        d = a - p
        if d < 0:
            d = -d
            total += d
    return total / len(y_true)
""",
        "faulty": "total += d",
        "cause": "add indented under if",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    import math
    return math.fabs(y_true - y_pred).mean()
""",
        "faulty": "math.fabs",
        "cause": "math on Series",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return np.average(np.abs(y_true - y_pred), weights=y_true)
""",
        "faulty": "weights",
        "cause": "weighted",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return ((y_true - y_pred) / y_true).abs().mean()
""",
        "faulty": "/ y_true",
        "cause": "MAPE",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return (y_true - y_true.mean()).abs().mean()
""",
        "faulty": "y_true.mean()",
        "cause": "deviation from mean",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return round(float(np.abs(y_true - y_pred).mean()), 2)
""",
        "faulty": "round",
        "cause": "rounded",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    diffs = abs(y_true - y_pred)
    return diffs.sum() // len(diffs)
""",
        "faulty": "//",
        "cause": "floor division",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    diffs = abs(y_true - y_pred)
    return len(diffs) / diffs.sum()
""",
        "faulty": "len / sum",
        "cause": "upside down",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    diffs = abs(y_true - y_pred)
    return diffs / len(diffs)
""",
        "faulty": "diffs / len",
        "cause": "no sum",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    errs = []
    for a, p in zip(y_true, y_pred):
        errs = errs.append(abs(a - p))
    return np.mean(errs)
""",
        "faulty": "errs = errs.append",
        "cause": "append assigned",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    errs = [abs(a - p) for a, p in zip(y_true, y_pred)]
    return errs.mean()
""",
        "faulty": "errs.mean()",
        "cause": "list has no mean",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    total = 0
    count = 1
    for a, p in zip(y_true, y_pred):
        total += abs(a - p)
        count += 1
    return total / count
""",
        "faulty": "count = 1",
        "cause": "count starts at 1",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    def distance(a, b):
        abs(a - b)
    return np.mean([distance(a, b) for a, b in zip(y_true, y_pred)])
""",
        "faulty": "abs(a - b)",
        "cause": "helper no return",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return np.abs(y_true.sort_values().values - y_pred.sort_values().values).mean()
""",
        "faulty": "sort_values",
        "cause": "sorted apart",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    total = 0
    for i, a in enumerate(y_true):
        total += abs(a - y_pred.iloc[i - 1])
    return total / len(y_true)
""",
        "faulty": "i - 1",
        "cause": "shifted",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    if y_true - y_pred < 0:
        return (y_pred - y_true).mean()
    return (y_true - y_pred).mean()
""",
        "faulty": "if",
        "cause": "if on Series",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return np.mean(np.abs(y_true.values, y_pred.values.copy()))
""",
        "faulty": "np.abs(a, b)",
        "cause": "comma for minus",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    total = 0
    for a, p in zip(y_true, y_pred):
        total += abs(a - p)
        total = total / len(y_true)
    return total
""",
        "faulty": "total / len",
        "cause": "division in loop",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    errors = (y_true - y_pred).abs()
    return (errors.max() + errors.min()) / 2
""",
        "faulty": "max + min",
        "cause": "midrange",
    },
    {
        "metric": "mae",
        "code": """\
def mae(y_true, y_pred):
    return f"{(y_true - y_pred).abs().mean()}"
""",
        "faulty": "f-string",
        "cause": "text",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return (y_true - y_pred).mean() ** 2
""",
        "faulty": ".mean() ** 2",
        "cause": "square after mean",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return (y_true - y_pred ** 2).mean()
""",
        "faulty": "y_pred ** 2",
        "cause": "brackets",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return np.mean(y_true ** 2 - y_pred ** 2)
""",
        "faulty": "y_true**2 - y_pred**2",
        "cause": "difference of squares",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return ((y_true - y_pred) * 2).mean()
""",
        "faulty": "* 2",
        "cause": "times 2",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return ((y_true - y_pred) ^ 2).mean()
""",
        "faulty": "^",
        "cause": "caret",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return ((y_true - y_pred) ** 2).sum() / (len(y_true) - 1)
""",
        "faulty": "len - 1",
        "cause": "n-1",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return (y_true - y_pred).var(ddof=0)
""",
        "faulty": ".var",
        "cause": "variance",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return np.sqrt(np.abs(y_true - y_pred)).mean()
""",
        "faulty": "np.sqrt",
        "cause": "sqrt for square",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return np.exp(y_true - y_pred).mean()
""",
        "faulty": "np.exp",
        "cause": "exp for square",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return np.power(2, y_true - y_pred).mean()
""",
        "faulty": "np.power(2,",
        "cause": "power args swapped",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    errors = y_true - y_pred
    squared = errors ** 2
    return errors.mean()
""",
        "faulty": "errors.mean()",
        "cause": "wrong variable",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    errors = y_true - y_pred
    return (errors * y_true).mean()
""",
        "faulty": "errors * y_true",
        "cause": "wrong factor",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return ((y_true - y_pred) * (y_pred - y_true)).mean()
""",
        "faulty": "y_pred - y_true",
        "cause": "factors opposite",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return ((y_true - y_pred) * (y_true + y_pred)).mean()
""",
        "faulty": "y_true + y_pred",
        "cause": "plus in factor",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    n = len(y_true)
    return 1 / (2 * n) * np.sum((y_true - y_pred) ** 2)
""",
        "faulty": "2 * n",
        "cause": "half cost",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    n = len(y_true)
    return 1 / (n * np.sum((y_true - y_pred) ** 2))
""",
        "faulty": "1 / (n * sum)",
        "cause": "bracket puts sum below",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    n = len(y_true)
    return (((y_true - y_pred) / n) ** 2).sum()
""",
        "faulty": "/ n",
        "cause": "divide before square",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    total = 0
    for a, p in zip(y_true, y_pred):
        sq = (a - p) ** 2
    total += sq
    return total / len(y_true)
""",
        "faulty": "total += sq",
        "cause": "add outside loop",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    for a, p in zip(y_true, y_pred):
        total = 0
        total += (a - p) ** 2
    return total / len(y_true)
""",
        "faulty": "total = 0",
        "cause": "reset in loop",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    for a, p in zip(y_true, y_pred):
        total += (a - p) ** 2
    return total / len(y_true)
""",
        "faulty": "total +=",
        "cause": "not initialised",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    total = 1
    for a, p in zip(y_true, y_pred):
        total += (a - p) ** 2
    return total / len(y_true)
""",
        "faulty": "total = 1",
        "cause": "starts at 1",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    total = 0
    for i in range(len(y_true)):
        total += (y_true.iloc[i] - y_pred.iloc[i]) ** 2
    return total / i
""",
        "faulty": "/ i",
        "cause": "last index for n",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    total = 0
    i = 0
    while i < len(y_true) - 1:
        total += (y_true.iloc[i] - y_pred.iloc[i]) ** 2
        i += 1
    return total / len(y_true)
""",
        "faulty": "len - 1",
        "cause": "skips last",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    total = 0
    for a, p in y_true, y_pred:
        total += (a - p) ** 2
    return total / len(y_true)
""",
        "faulty": "y_true, y_pred",
        "cause": "no zip",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    total = 0
    for a, p in enumerate(y_true):
        total += (a - p) ** 2
    return total / len(y_true)
""",
        "faulty": "enumerate",
        "cause": "enumerate for zip",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    total = 0
    for i in len(y_true):
        total += (y_true.iloc[i] - y_pred.iloc[i]) ** 2
    return total / len(y_true)
""",
        "faulty": "in len",
        "cause": "no range",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return (y_true - y_pred).square().mean()
""",
        "faulty": ".square()",
        "cause": "no method",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return ((y_true - y_pred.mean()) ** 2).mean()
""",
        "faulty": "y_pred.mean()",
        "cause": "mean of predictions",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return ((y_true - y_true) ** 2).mean()
""",
        "faulty": "y_true - y_true",
        "cause": "same operand",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    sq = (y_true - y_pred) ** 2
    return sq.cumsum().mean()
""",
        "faulty": "cumsum",
        "cause": "cumsum",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    sq = (y_true - y_pred) ** 2
    return sq.mean() / len(sq)
""",
        "faulty": "/ len",
        "cause": "divided twice",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    sq = (y_true - y_pred) ** 2
    return sq.sum() / y_true.sum()
""",
        "faulty": "y_true.sum()",
        "cause": "sum for count",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    df = pd.DataFrame({"t": y_true, "p": y_pred})
    df["sq"] = (df.t - df.p) ** 2
    return df.mean()
""",
        "faulty": "df.mean()",
        "cause": "whole frame mean",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    df = pd.DataFrame({"t": y_true, "p": y_pred})
    df["sq"] = (df.t - df.p) ** 2
    return df["sq"].sum() / len(df.columns)
""",
        "faulty": "len(df.columns)",
        "cause": "columns counted",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    def square(x):
        return x + x
    return np.mean([square(a - p) for a, p in zip(y_true, y_pred)])
""",
        "faulty": "x + x",
        "cause": "helper doubles",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    e = y_true.to_numpy().reshape(-1, 1) - y_pred.to_numpy()
    return np.mean(e ** 2)
""",
        "faulty": "reshape",
        "cause": "broadcast",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    return np.mean([int(a - p) ** 2 for a, p in zip(y_true, y_pred)])
""",
        "faulty": "int",
        "cause": "truncates",
    },
    {
        "metric": "mse",
        "code": """\
def mse(y_true, y_pred):
    sq = (y_true - y_pred) ** 2
    return sq.sum() / sq.shape
""",
        "faulty": "sq.shape",
        "cause": "shape tuple",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return ((y_true - y_pred) ** 2).mean()
""",
        "faulty": "return",
        "cause": "no root",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.sqrt((y_true - y_pred) ** 2).mean()
""",
        "faulty": "np.sqrt(...).mean()",
        "cause": "root before mean",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.sqrt(((y_true - y_pred) ** 2).sum()) / len(y_true)
""",
        "faulty": "/ len",
        "cause": "divide outside root",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return ((y_true - y_pred) ** 2).mean() ** 1 / 2
""",
        "faulty": "** 1 / 2",
        "cause": "precedence",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    m = np.mean((y_true - y_pred) ** 2)
    return m ** 2
""",
        "faulty": "m ** 2",
        "cause": "squares",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    m = np.mean((y_true - y_pred) ** 2)
    return m ** -0.5
""",
        "faulty": "-0.5",
        "cause": "negative power",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    m = np.mean((y_true - y_pred) ** 2)
    return m ** 0.2
""",
        "faulty": "0.2",
        "cause": "wrong exponent",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    m = np.mean((y_true - y_pred) ** 2)
    return m ** (1 // 2)
""",
        "faulty": "1 // 2",
        "cause": "floor exponent",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    m = np.mean((y_true - y_pred) ** 2)
    return m.sqrt()
""",
        "faulty": "m.sqrt()",
        "cause": "no method",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    m = np.mean((y_true - y_pred) ** 2)
    return sqrt(m)
""",
        "faulty": "sqrt",
        "cause": "not imported",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.sqrt(mse(y_true, y_pred))
""",
        "faulty": "mse",
        "cause": "mse undefined",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    m = np.mean((y_true - y_pred) ** 2)
    root = np.sqrt(m)
    return m
""",
        "faulty": "return m",
        "cause": "wrong variable",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    m = np.mean((y_true - y_pred) ** 2)
    return np.log(m)
""",
        "faulty": "np.log",
        "cause": "log",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.sqrt(np.abs(y_true - y_pred).mean())
""",
        "faulty": "np.abs",
        "cause": "root of MAE",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return (y_true - y_pred).std()
""",
        "faulty": ".std()",
        "cause": "std",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.linalg.norm(y_true - y_pred)
""",
        "faulty": "norm",
        "cause": "no divide",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.sqrt(np.median((y_true - y_pred) ** 2))
""",
        "faulty": "np.median",
        "cause": "median",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    n = len(y_true)
    sse = ((y_true - y_pred) ** 2).sum()
    return sse / n ** 0.5
""",
        "faulty": "n ** 0.5",
        "cause": "root only on n",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    n = len(y_true)
    sse = ((y_true - y_pred) ** 2).sum()
    return np.sqrt(sse / (n - 2))
""",
        "faulty": "n - 2",
        "cause": "n-2",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    n = len(y_true)
    sse = ((y_true - y_pred) ** 2).sum()
    return np.sqrt(sse * n)
""",
        "faulty": "sse * n",
        "cause": "times n",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    import math
    total = 0
    for a, p in zip(y_true, y_pred):
        total += (a - p) ** 2
        total = math.sqrt(total)
    return total / math.sqrt(len(y_true))
""",
        "faulty": "total = math.sqrt(total)",
        "cause": "root in loop",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    import math
    total = 0
    for a, p in zip(y_true, y_pred):
        total =+ (a - p) ** 2
    return math.sqrt(total / len(y_true))
""",
        "faulty": "=+",
        "cause": "=+",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    import math
    total = 0
    for a, p in zip(y_true, y_pred):
        total -= (a - p) ** 2
    return math.sqrt(total / len(y_true))
""",
        "faulty": "-=",
        "cause": "-=",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    import math
    total = 0
    for i in range(len(y_true)):
        total += (y_true.iloc[i] - y_pred.iloc[0]) ** 2
    return math.sqrt(total / len(y_true))
""",
        "faulty": "iloc[0]",
        "cause": "fixed index",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    import math
    sq = [(a - p) ** 2 for a, p in zip(y_true, y_pred) if a > p]
    return math.sqrt(sum(sq) / len(y_true))
""",
        "faulty": "if a > p",
        "cause": "filters rows",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    import math
    return math.sqrt((y_true - y_pred) ** 2 / len(y_true))
""",
        "faulty": "math.sqrt(Series)",
        "cause": "no sum",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    def mse(a, b):
        return ((a - b) ** 2).sum()
    return mse(y_true, y_pred) ** 0.5
""",
        "faulty": ".sum()",
        "cause": "helper sums",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    def mse(a, b):
        return ((a - b) ** 2).mean()
    return np.sqrt(mse)
""",
        "faulty": "np.sqrt(mse)",
        "cause": "helper not called",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    def mse(a, b):
        return ((a - b) ** 2).mean()
    return np.sqrt(mse(y_pred, y_pred))
""",
        "faulty": "mse(y_pred, y_pred)",
        "cause": "same argument",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.sqrt((y_true ** 2).mean()) - np.sqrt((y_pred ** 2).mean())
""",
        "faulty": "sqrt - sqrt",
        "cause": "difference of RMS",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.sqrt(((y_true - y_pred) ** 2).mean()) / y_true.mean()
""",
        "faulty": "/ y_true.mean()",
        "cause": "normalised",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    return np.sqrt(((y_true / y_pred) ** 2).mean())
""",
        "faulty": "y_true / y_pred",
        "cause": "ratio",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    df = pd.concat([y_true, y_pred], axis=1)
    df.columns = ["t", "p"]
    df["e"] = df["t"] - df["p"]
    df["sq"] = df["p"] ** 2
    return df["sq"].mean() ** 0.5
""",
        "faulty": 'df["p"] ** 2',
        "cause": "wrong column squared",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    df = pd.DataFrame({"t": y_true, "p": y_pred})
    df["sq"] = (df["t"] - df["p"]) ** 2
    return df["squared"].mean() ** 0.5
""",
        "faulty": 'df["squared"]',
        "cause": "wrong key",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    sq = (y_true - y_pred) ** 2
    return np.sqrt(sq.head().mean())
""",
        "faulty": ".head()",
        "cause": "head",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    sq = (y_true - y_pred) ** 2
    return np.sqrt(sq.sum() / sq.count)
""",
        "faulty": "sq.count",
        "cause": "count not called",
    },
    {
        "metric": "rmse",
        "code": """\
def rmse(y_true, y_pred):
    e = (y_true - y_pred).round()
    return np.sqrt((e ** 2).mean())
""",
        "faulty": ".round()",
        "cause": "errors rounded",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = ((y_true - y_true.mean()) ** 2).sum()
    return res / tot
""",
        "faulty": "res / tot",
        "cause": "no 1 -",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = ((y_true - y_true.mean()) ** 2).sum()
    return 1 - tot / res
""",
        "faulty": "tot / res",
        "cause": "upside down",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = ((y_true - y_true.mean()) ** 2).sum()
    return (1 - res) / tot
""",
        "faulty": "(1 - res)",
        "cause": "brackets",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = ((y_true - y_true.mean()) ** 2).sum()
    return tot - res / tot
""",
        "faulty": "tot - res / tot",
        "cause": "missing brackets",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = ((y_true - y_true.mean()) ** 2).sum()
    return (1 - res / tot) ** 2
""",
        "faulty": "** 2",
        "cause": "squared result",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = ((y_true - y_true.mean()) ** 2).sum()
    return 1 - res / (res + tot)
""",
        "faulty": "res + tot",
        "cause": "wrong denominator",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = ((y_true - y_true.mean()) ** 2).sum()
    return (tot - res) / res
""",
        "faulty": "/ res",
        "cause": "wrong denominator",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = ((y_true - y_true.mean()) ** 2).sum()
    return 100 * (1 - res / tot)
""",
        "faulty": "100 *",
        "cause": "percent",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = ((y_true - y_pred.mean()) ** 2).sum()
    return 1 - res / tot
""",
        "faulty": "y_pred.mean()",
        "cause": "mean of predictions",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = ((y_pred - y_true.mean()) ** 2).sum()
    return 1 - res / tot
""",
        "faulty": "y_pred - y_true.mean()",
        "cause": "predictions in total",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).mean()
    tot = ((y_true - y_true.mean()) ** 2).sum()
    return 1 - res / tot
""",
        "faulty": ".mean()",
        "cause": "mean over sum",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = (y_true ** 2).sum()
    return 1 - res / tot
""",
        "faulty": "y_true ** 2",
        "cause": "not centred",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = (y_true - y_true.mean()).sum() ** 2
    return 1 - res / tot
""",
        "faulty": ".sum() ** 2",
        "cause": "square after sum",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = (y_true - y_true.mean() ** 2).sum()
    return 1 - res / tot
""",
        "faulty": "y_true.mean() ** 2",
        "cause": "brackets in total",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = (y_true - y_pred).sum()
    tot = ((y_true - y_true.mean()) ** 2).sum()
    return 1 - res / tot
""",
        "faulty": "(y_true - y_pred).sum()",
        "cause": "residuals not squared",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = (y_true - y_true.mean()).abs().sum()
    return 1 - res / tot
""",
        "faulty": ".abs()",
        "cause": "abs in total",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = ((y_true - y_pred) ** 2).sum()
    tot = ((y_true - y_true.mean) ** 2).sum()
    return 1 - res / tot
""",
        "faulty": "y_true.mean",
        "cause": "mean not called",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    res = (y_true - y_pred) ** 2
    tot = (y_true - y_true.mean()) ** 2
    return 1 - (res / tot).mean()
""",
        "faulty": "(res / tot).mean()",
        "cause": "mean of ratios",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    return 1 - np.mean((y_true - y_pred) ** 2) / y_true.var()
""",
        "faulty": "y_true.var()",
        "cause": "ddof",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    return 1 - np.mean((y_true - y_pred) ** 2) / np.std(y_true)
""",
        "faulty": "np.std",
        "cause": "std for var",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    return 1 - np.var(y_true - y_pred) / np.var(y_true)
""",
        "faulty": "np.var(y_true - y_pred)",
        "cause": "explained variance",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    return y_true.corr(y_pred) ** 2
""",
        "faulty": "corr",
        "cause": "correlation",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    return 1 - np.sqrt(np.mean((y_true - y_pred) ** 2)) / np.var(y_true)
""",
        "faulty": "np.sqrt",
        "cause": "rmse on top",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    m = y_true.mean()
    return np.sum((y_pred - m) ** 2) / np.sum((y_true - m) ** 2)
""",
        "faulty": "y_pred - m",
        "cause": "explained over total",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    m = y_true.median()
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - m) ** 2)
""",
        "faulty": "median",
        "cause": "median",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    m = sum(y_true)
    return 1 - sum((y_true - y_pred) ** 2) / sum((y_true - m) ** 2)
""",
        "faulty": "sum(y_true)",
        "cause": "sum for mean",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    m = sum(y_true) // len(y_true)
    return 1 - sum((y_true - y_pred) ** 2) / sum((y_true - m) ** 2)
""",
        "faulty": "//",
        "cause": "floored mean",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    m = y_true.mean()
    res = 0
    tot = 0
    for a, p in zip(y_true, y_pred):
        res += (a - p) ** 2
    tot += (a - m) ** 2
    return 1 - res / tot
""",
        "faulty": "tot +=",
        "cause": "tot outside loop",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    m = y_true.mean()
    res = 0
    tot = 0
    for a, p in zip(y_true, y_pred):
        res = (a - p) ** 2
        tot += (a - m) ** 2
    return 1 - res / tot
""",
        "faulty": "res =",
        "cause": "= for +=",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    m = y_true.mean()
    res = 0
    tot = 0
    for a, p in zip(y_true, y_pred):
        res += (a - p) ** 2
        tot += (a - m) ** 2
        return 1 - res / tot
""",
        "faulty": "return",
        "cause": "return in loop",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    m = y_true.mean()
    res = 0
    tot = 0
    for p, a in zip(y_true, y_pred):
        res += (a - p) ** 2
        tot += (a - m) ** 2
    return 1 - res / tot
""",
        "faulty": "for p, a",
        "cause": "loop names swapped",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    m = y_true.mean()
    res = 0
    tot = 0
    for a, p in zip(y_true, y_pred):
        res += (a - p) ** 2
        res += (a - m) ** 2
    return 1 - res / tot
""",
        "faulty": "second res +=",
        "cause": "wrong accumulator",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    def ss(a, b):
        return ((a - b) ** 2).sum()
    return 1 - ss(y_true, y_pred) / ss(y_pred, y_pred.mean())
""",
        "faulty": "ss(y_pred, y_pred.mean())",
        "cause": "spread of predictions",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    def ss(a, b):
        return ((a - b) ** 2).sum()
    return 1 - (ss(y_true, y_pred) / ss(y_true, y_true.mean())) ** 2
""",
        "faulty": "** 2",
        "cause": "ratio squared",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    df = pd.DataFrame({"t": y_true, "p": y_pred})
    df["res"] = (df.t - df.p) ** 2
    df["tot"] = (df.t - df.t.mean()) ** 2
    return 1 - df["res"].sum() / df["t"].sum()
""",
        "faulty": 'df["t"].sum()',
        "cause": "wrong column",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    n = len(y_true)
    res = sum((y_true - y_pred) ** 2)
    tot = sum((y_true - y_true.mean()) ** 2)
    return 1 - res / n / tot / n
""",
        "faulty": "/ tot / n",
        "cause": "missing brackets",
    },
    {
        "metric": "r2",
        "code": """\
def r2(y_true, y_pred):
    ss_res = np.sum((y_true - y_pred) ** 2)
    ss_tot = np.sum((y_true - np.mean(y_true)) ** 2)
    return 1 - ss_res / ss_total
""",
        "faulty": "ss_total",
        "cause": "typo",
    },
]

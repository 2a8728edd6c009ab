func.func @main(%row: vector<1x3xi8>, %one: i8)
    -> (vector<2x3xi8>, vector<3x2xi8>, vector<6xi8>, vector<2xi8>, vector<3xindex>) {
  %rows = vector.broadcast %row : vector<1x3xi8> to vector<2x3xi8>
  %columns = vector.transpose %rows, [1, 0] : vector<2x3xi8> to vector<3x2xi8>
  %flat = vector.shape_cast %columns : vector<3x2xi8> to vector<6xi8>
  %splat = vector.broadcast %one : i8 to vector<2xi8>
  %steps = vector.step : vector<3xindex>
  return %rows, %columns, %flat, %splat, %steps
      : vector<2x3xi8>, vector<3x2xi8>, vector<6xi8>, vector<2xi8>, vector<3xindex>
}

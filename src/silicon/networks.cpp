#include "driftline/silicon/networks.hpp"

#include <string>

#include "silicon/embedded_models.hpp"

namespace driftline::silicon {

Networks Networks::shipped() {
  Networks networks;
  for (const NetworkRole& role : network_roles)
    networks.*role.network = nn::Network::from_onnx(std::as_bytes(embedded_model(std::string(role.name) + ".onnx")));
  return networks;
}

}  // namespace driftline::silicon

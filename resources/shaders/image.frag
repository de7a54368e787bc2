//VTK::System::Dec
//VTK::Output::Dec
in vec2 texCoord;
uniform sampler2D values;
uniform sampler2D colors;
uniform float windowLow;
uniform float windowScale;
uniform float logGain;
uniform float lastColor;
uniform vec3 missingColor;

void main() {
    float value = texture(values, texCoord).r;
    float fraction = clamp((value - windowLow) * windowScale, 0.0, 1.0);
    if (logGain > 0.0) {
        fraction = min(log(1.0 + logGain * fraction) / log(1.0 + logGain), 1.0);
    }
    vec3 color = texelFetch(colors, ivec2(fraction * lastColor + 0.5, 0), 0).rgb;
    gl_FragData[0] = vec4(isnan(value) ? missingColor : color, 1.0);
}
